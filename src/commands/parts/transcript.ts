import type { LoopEvent } from '../../core/events.ts';
import { messagesFrom } from '../../core/history.ts';
import type { Message } from '../../core/messages.ts';
import type { KeptEvent, RecordedEvent } from '../../core/record.ts';
import { ConversationStore, type ConversationSummary, newConversationId } from '../../storage/conversation-store.ts';
import type { App } from './app.ts';

export const openConversations = async (app: App): Promise<ConversationStore> =>
  new ConversationStore(await app.database());

/** The conversation that `--continue` or `--resume` names, if either was given. */
export async function conversationToResume(app: App): Promise<ConversationSummary | undefined> {
  const { options } = app;
  if (options.resume) return (await openConversations(app)).find(options.resume);
  if (!options.continue) return undefined;
  const [latest] = (await openConversations(app)).list(1);
  if (!latest) app.terminal.warn('There is no conversation to continue, so this is a new one.');
  return latest;
}

export interface Speakers {
  agent: string;
  model: string;
  language: string;
}

/** One conversation's messages, and the storing of its events as they happen. */
export class Transcript {
  readonly messages: Message[];
  readonly #app: App;
  readonly #id: string;
  #setup: string | undefined;
  #store: ConversationStore | undefined;

  private constructor(app: App, id: string, events: RecordedEvent[]) {
    this.#app = app;
    this.#id = id;
    this.messages = messagesFrom(events);
    const setup = events.findLast((event) => event.type === 'setup');
    this.#setup = setup && JSON.stringify([setup.system, setup.tools]);
  }

  static async open(app: App, resumed?: ConversationSummary): Promise<Transcript> {
    if (!resumed) return new Transcript(app, newConversationId(), []);
    const store = await openConversations(app);
    if (app.options.history === false) return new Transcript(app, resumed.id, store.events(resumed.id));

    const id = store.hold(resumed.id);
    if (id !== resumed.id)
      app.terminal.warn(`Conversation ${resumed.id} is open in another terminal, so this is a fork of it: ${id}.`);
    const transcript = new Transcript(app, id, store.events(id));
    transcript.#store = store;
    return transcript;
  }

  /** Nothing while there is nothing stored to resume. */
  get id(): string | null {
    return this.#store ? this.#id : null;
  }

  async record(event: LoopEvent, { agent, model, language }: Speakers): Promise<void> {
    const kept = this.#app.options.history === false ? undefined : this.#keep(event);
    if (!kept) return;
    const { config } = this.#app;
    const store = this.#store ?? (await openConversations(this.#app));
    store.append(
      { id: this.#id, agent, model },
      { ...kept, at: config.now().toISOString(), timezone: config.timezone, language },
    );
    this.#store = store;
  }

  /** Lets another terminal resume this conversation without forking it. */
  release(): void {
    this.#store?.release(this.#id);
  }

  #keep(event: LoopEvent): KeptEvent | undefined {
    if (event.type === 'text' || event.type === 'thinking' || event.type === 'retry' || event.type === 'notice')
      return undefined;
    if (event.type !== 'request') return event;
    const { step, system, tools } = event;
    const setup = step === 1 ? JSON.stringify([system, tools]) : this.#setup;
    if (setup === this.#setup) return undefined;
    this.#setup = setup;
    return { type: 'setup', system, tools };
  }
}
