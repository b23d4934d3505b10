import { messageOf } from '../../core/errors.ts';
import type { Consumer, DoneEvent } from '../../core/events.ts';
import { paint } from '../../terminal/paint.ts';
import type { App } from './app.ts';
import type { Session } from './session.ts';

/** One line that starts with a slash and a word. A path such as /etc/hosts, or a paste of several lines, is a message. */
export const isSlashCommand = (line: string): boolean => /^\s*\/[a-z]+( [^\n]*)?$/i.test(line);

/** Returns whether the chat goes on. A command that fails says why, and the chat does. */
export async function obeySlashCommand(app: App, session: Session, line: string): Promise<boolean> {
  try {
    return await (await import('./slash-commands.ts')).runSlashCommand(app, session, line);
  } catch (error) {
    app.terminal.say(paint.red(messageOf(error)));
    return true;
  }
}

/** A turn that Ctrl-C cancels without ending the chat. With no one at a keyboard, Ctrl-C ends the command. */
export async function cancellableTurn(
  app: App,
  session: Session,
  prompt: string,
  listener?: Consumer,
): Promise<DoneEvent> {
  if (!app.terminal.interactive) return session.turn(prompt, app.signal, listener);
  const turn = new AbortController();
  const release = app.terminal.onInterrupt(() => turn.abort());
  return session.turn(prompt, AbortSignal.any([app.signal, turn.signal]), listener).finally(release);
}
