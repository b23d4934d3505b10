import { fillIn } from '../agents/agent.ts';
import { UsageError } from '../core/errors.ts';
import { startsTurn } from '../core/messages.ts';
import { counted } from '../core/text.ts';
import { paint } from '../terminal/paint.ts';
import type { App } from './parts/app.ts';
import { catalogSummary } from './parts/catalog.ts';
import { cancellableTurn, isSlashCommand, obeySlashCommand } from './parts/chat-line.ts';
import { keepAnnouncing } from './parts/reminder-alerts.ts';
import { exitStatusOf, openSession, type Session } from './parts/session.ts';
import { openConversations } from './parts/transcript.ts';

const PROMPT = paint.bold(paint.green('> '));
const RECALLED_PROMPTS = 100;
const SECOND_INTERRUPT_MS = 2000;

export async function chat(app: App): Promise<number> {
  const { terminal } = app;
  const session = await openSession(app);
  if (terminal.interactive) welcome(app, session);
  const leaving = terminal.interactive ? leaveOnSecondInterrupt(app) : undefined;
  const signal = leaving ? AbortSignal.any([app.signal, leaving]) : app.signal;

  // The first prompt is drawn before anything slow is loaded.
  let nextLine = terminal.readLine(PROMPT, signal);
  if (terminal.interactive) await introduce(app, session);
  await keepAnnouncing(app);
  if (terminal.interactive) setImmediate(getReady, app, session);

  let status = 0;
  for (let line = await nextLine; line !== undefined; line = await nextLine) {
    if (isSlashCommand(line)) {
      if (!(await obeySlashCommand(app, session, line))) break;
    } else if (line.trim() !== '') {
      const turnStatus = await cancellableTurn(app, session, line).then(exitStatusOf, (error) => refused(app, error));
      // In a terminal the user has seen each failure. A script has only the exit status.
      if (terminal.interactive) terminal.say();
      else status ||= turnStatus;
    }
    if (signal.aborted) break;
    nextLine = terminal.readLine(PROMPT, signal);
  }

  const { id } = session.transcript;
  if (terminal.interactive && id) terminal.say(paint.dim(`To come back to this conversation: vuelta --resume ${id}`));
  return leaving?.aborted ? 130 : status;
}

function refused({ terminal }: App, error: unknown): number {
  if (!terminal.interactive || !(error instanceof UsageError)) throw error;
  terminal.say(paint.red(error.message));
  return 2;
}

function welcome({ terminal }: App, session: Session): void {
  const turns = session.transcript.messages.filter(startsTurn).length;
  terminal.say(`${paint.bold('vuelta')} ${paint.dim('· model')} ${session.model.name}`);
  if (turns > 0) terminal.say(paint.dim(`Continuing a conversation of ${counted(turns, 'turn')}.`));
  else for (const example of session.toolbox.agent.examples ?? []) terminal.say(`${paint.dim('Try:')} ${example}`);
  terminal.say(paint.dim('/help lists the commands. Ctrl-D leaves.'));
}

/** The part of the opening that needs the database. It appears above the prompt, which is already taking keys. */
async function introduce(app: App, session: Session): Promise<void> {
  await new Promise(setImmediate);
  const { greeting } = session.toolbox.agent;
  const usesCatalog = session.toolbox.offered().some(({ name }) => /^(list_services|ask_knowledge_base)$/.test(name));
  // A database that cannot be opened is reported by what needs it.
  const catalog = usesCatalog && (await catalogSummary(app).catch(() => undefined));
  app.terminal.say(catalog ? `${paint.dim('Catalogue:')} ${catalog}\n` : '');
  if (greeting && session.transcript.messages.length === 0)
    app.terminal.say(`${fillIn(greeting, await session.facts()).trim()}\n`);
}

/** Uses the time that the user takes to type. Whatever fails here fails again, with its message, when it is needed. */
function getReady(app: App, session: Session): void {
  const recall = async () => app.terminal.remember((await openConversations(app)).recentPrompts(RECALLED_PROMPTS));
  Promise.allSettled([recall(), session.model.warmUp?.(), import('../run-conversation.ts')]);

  app.terminal.onKeys((keys) => {
    const { baseUrl } = session.model;
    // At the start of each prompt, since a connection opened any earlier may have been dropped by now.
    const startsPrompt = app.terminal.typed === '' && !/^[/\cC\cD]/.test(keys);
    if (baseUrl && startsPrompt)
      import('../net/transport.ts').then(({ connectAhead }) => connectAhead(baseUrl)).catch(() => {});
    return false;
  });
}

/** One Ctrl-C too many, just after a turn has ended, should not close the chat. */
function leaveOnSecondInterrupt({ terminal }: App): AbortSignal {
  const leaving = new AbortController();
  let armed: NodeJS.Timeout | undefined;
  terminal.onInterrupt(() => {
    if (armed) return leaving.abort();
    terminal.say(paint.dim('Press Ctrl-C again, or Ctrl-D, to leave.'));
    armed = setTimeout(() => (armed = undefined), SECOND_INTERRUPT_MS);
  });
  return leaving.signal;
}
