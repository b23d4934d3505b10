/** Puts the parts together round the loop: agent, model, tools, history and views. */
import { systemPrompt } from '../../agents/agent.ts';
import { messageOf, UsageError } from '../../core/errors.ts';
import type { Consumer, DoneEvent, LoopEvent } from '../../core/events.ts';
import { LIMITS } from '../../core/limits.ts';
import { addUsage, type Model, NO_USAGE, type Usage } from '../../core/model.ts';
import { grouped } from '../../core/text.ts';
import { bundledAgents } from '../../generated/agents.ts';
import { jsonView } from '../../terminal/json-view.ts';
import { turnView } from '../../terminal/turn-view.ts';
import type { App } from './app.ts';
import { catalogFacts } from './catalog.ts';
import { contextFactory, languageOf } from './context.ts';
import { openDispatch } from './dispatch.ts';
import { openLab } from './lab.ts';
import { type OpenModel, openModel } from './model.ts';
import { openToolbox, type Toolbox } from './toolbox.ts';
import { conversationToResume, Transcript } from './transcript.ts';

export interface SessionOptions {
  /** Stands in for the model that the options would choose. */
  model?: Model;
  /** Prefer the vendor's fast model. */
  fast?: boolean;
  /** Added to the agent's instructions. */
  instructions?: string;
  /** Stands in for the terminal's way of asking whether a call may run. */
  confirm?: Toolbox['confirm'];
}

export interface Session {
  model: OpenModel;
  transcript: Transcript;
  usage: Usage;
  readonly toolbox: Toolbox;
  readonly language: string;
  /** What `{{placeholders}}` in the agent's texts stand for. */
  facts(): Promise<Record<string, string>>;
  /** Runs one turn. `listener` gets its events after the history and the screen have. */
  turn(prompt: string, signal: AbortSignal, listener?: Consumer): Promise<DoneEvent>;
  switchModel(spec: string): Promise<void>;
  startOver(): Promise<void>;
}

export async function openSession(app: App, own: SessionOptions = {}): Promise<Session> {
  const { options, config, terminal } = app;
  const resumed = await conversationToResume(app);
  // Only a bundled agent comes back by itself: an agent file can load code, so the user names it each time.
  const agentName = options.agent ?? bundledAgents.find(({ name }) => name === resumed?.agent)?.name;
  const toolbox = await openToolbox({ ...app, options: { ...options, agent: agentName } });
  const { agent } = toolbox;
  const language = languageOf(app, agent.language);
  const contextFor = contextFactory(app, { ...toolbox, confirm: own.confirm ?? toolbox.confirm });
  const instructions = [options.system ?? agent.instructions, own.instructions ?? []].flat();
  const namesCatalog = /\{\{(catalog|country|variety|portal|help_line)\}\}/.test(`${instructions} ${agent.greeting}`);

  const lab = await openLab(app);
  const logged = openDispatch(app, (): string | null => session.transcript.id);
  const dispatch = lab.wrapDispatch?.(logged) ?? logged;
  const modelNamed = (spec?: string) =>
    openModel(app, { spec, fallback: agent.model, fast: own.fast, wrapFetch: lab.wrapFetch });
  const view = options.json
    ? jsonView(terminal, () => session.transcript.id)
    : turnView(terminal, { showCalls: !options.trace });

  async function record(event: LoopEvent): Promise<void> {
    try {
      await session.transcript.record(event, { agent: agent.name, model: session.model.name, language });
    } catch (error) {
      // What cannot be stored ends the turn, but the ending itself must still reach the user.
      if (event.type !== 'error' && event.type !== 'done')
        throw new Error(`${messageOf(error)} To chat without saving, use --no-history.`);
    }
  }

  const session: Session = {
    model: own.model ?? (await modelNamed(options.model)),
    transcript: await Transcript.open(app, resumed),
    usage: NO_USAGE,
    toolbox,
    language,
    facts: async () => ({ language, ...(namesCatalog && (await catalogFacts(app))) }),

    async turn(prompt, signal, listener) {
      if (prompt.length > LIMITS.promptCharacters) {
        throw new UsageError(
          `The prompt is over the limit of ${grouped(LIMITS.promptCharacters)} characters. Send less.`,
        );
      }
      const { runConversation } = await import('../../run-conversation.ts');
      const context = contextFor(signal);
      const done = await runConversation({
        model: session.model,
        prompt: config.redact(prompt).toWellFormed(),
        system: systemPrompt({ ...agent, instructions }, context.tools, await session.facts()),
        messages: session.transcript.messages,
        maxSteps: options.maxSteps ?? agent.max_steps,
        context,
        dispatch,
        async onEvent(raw) {
          // A vendor's error may quote the key that it refused.
          const event = 'message' in raw ? { ...raw, message: config.redact(raw.message) } : raw;
          for (const consume of [record, view, lab.view, listener]) await consume?.(event);
        },
      });
      session.usage = addUsage(session.usage, done.usage);
      return done;
    },

    async switchModel(spec) {
      session.model = await modelNamed(spec);
    },

    async startOver() {
      session.transcript.release();
      session.transcript = await Transcript.open(app);
    },
  };
  app.onExit(() => session.transcript.release());
  return session;
}

export function exitStatusOf({ reason }: DoneEvent): number {
  return reason === 'end_turn' ? 0 : reason === 'cancelled' ? 130 : 1;
}
