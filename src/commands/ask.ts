import { UsageError } from '../core/errors.ts';
import { readPipe } from '../terminal/piped-input.ts';
import type { App } from './parts/app.ts';
import { announceDue } from './parts/reminder-alerts.ts';
import { exitStatusOf, openSession } from './parts/session.ts';

const PIPE_PATIENCE_MS = 2000;

async function pipedPart({ terminal, options }: App, words: string[]): Promise<string> {
  if (words.includes('-')) return (await readPipe()) ?? '';
  // The stepper and the human model take their answers from the pipe.
  if (process.stdin.isTTY || options.step || options.model === 'human') return '';
  const piped = await readPipe(PIPE_PATIENCE_MS);
  if (piped === undefined) terminal.warn('The pipe stayed silent for 2 s, so it was skipped. Add "-" to wait for it.');
  return piped ?? '';
}

export async function ask(app: App, words: string[]): Promise<number> {
  const typed = words.filter((word) => word !== '-').join(' ');
  const prompt = [typed, await pipedPart(app, words)]
    .filter((part) => part.trim())
    .join('\n\n')
    .trimEnd();
  if (!prompt) throw new UsageError('There is nothing to ask. Try: vuelta ask "What day is it in 100 days?"');

  const session = await openSession(app);
  await announceDue(app);
  return exitStatusOf(await session.turn(prompt, app.signal));
}
