/** The prompt of a voice chat: it shows the state, the level and the words being heard, and still takes typing. */
import { paint } from '../../terminal/paint.ts';
import type { Conversation } from '../../voice/conversation.ts';
import type { Ears } from '../../voice/ears.ts';
import { PHRASES } from '../../voice/phrases.ts';
import type { Speech } from '../../voice/speaking/speech.ts';
import type { Language } from '../../voice/text/locale.ts';
import type { App } from './app.ts';
import { isSlashCommand, obeySlashCommand } from './chat-line.ts';
import type { Session } from './session.ts';
import type { VoiceOptions } from './voice-choices.ts';

export interface Talk {
  session: Session;
  conversation: Conversation;
  ears: Ears;
  speech: Speech;
  language: Language;
}

const REDRAW_MS = 80;
const METER = '▁▂▃▅▆█';
const [METER_FLOOR, METER_STEP] = [-58, 7];
const ESCAPE = '\x1b';
/** The room that the state and the meter take. */
const PROMPT_COLUMNS = 36;

function stateOf({ conversation, ears, speech }: Talk, pushToTalk?: boolean) {
  if (ears.isHearing) return 'listening';
  if (speech.isBusy) return 'speaking';
  if (conversation.isThinking) return 'thinking';
  return !ears.listener ? 'deaf' : pushToTalk ? 'waiting' : 'listening';
}

function promptFor({ terminal, options }: App<VoiceOptions>, talk: Talk): string {
  const { level, words } = talk.ears;
  const state = stateOf(talk, options.pushToTalk);
  const colour = state === 'listening' ? paint.green : state === 'speaking' ? paint.cyan : paint.yellow;
  const meter = METER.slice(0, Math.max(0, Math.ceil((level - METER_FLOOR) / METER_STEP)));
  const room = Math.max(10, terminal.columns - PROMPT_COLUMNS - terminal.typed.length);
  const heard = (words.length > room ? `…${words.slice(1 - room)}` : words).replace(/\s+/g, ' ');
  return [
    colour(`● ${PHRASES[talk.language][state].padEnd(10)}`),
    paint.green(meter) + paint.dim('·'.repeat(METER.length - meter.length)),
    ...(heard ? [paint.italic(heard)] : []),
    paint.bold('> '),
  ].join(' ');
}

function takeKeys(app: App<VoiceOptions>, { conversation, ears, speech }: Talk, leave: () => void): void {
  const { terminal, options } = app;
  terminal.onKeys((keys) => {
    const isTalkKey = keys === ' ' && Boolean(options.pushToTalk) && terminal.typed === '';
    if (isTalkKey) ears.pressTalkKey();
    if (keys === ESCAPE) conversation.interrupt();
    return isTalkKey || keys === ESCAPE;
  });
  terminal.onInterrupt(() =>
    speech.isBusy || conversation.isThinking || conversation.isAsking ? conversation.interrupt() : leave(),
  );
}

/** Resolves with an exit status when the user leaves, and with nothing when piped lines run out. */
export async function takeTyping(app: App<VoiceOptions>, talk: Talk, until: AbortSignal): Promise<number | undefined> {
  const { terminal } = app;
  const { conversation, session } = talk;
  const leaving = new AbortController();
  const signal = AbortSignal.any([until, leaving.signal]);
  let shown = '';
  const prompt = () => (shown = promptFor(app, talk));
  const redraw = () => shown !== prompt() && terminal.setPrompt(shown);
  const timer = terminal.interactive ? setInterval(redraw, REDRAW_MS) : undefined;
  if (terminal.interactive) takeKeys(app, talk, () => leaving.abort());

  try {
    for (;;) {
      const line = await terminal.readLine(prompt(), signal);
      if (line === undefined)
        return leaving.signal.aborted ? 130 : terminal.interactive && !until.aborted ? 0 : undefined;
      if (isSlashCommand(line)) {
        // A new conversation or model must not take over in the middle of a turn.
        conversation.interrupt();
        await conversation.settled();
        if (!(await obeySlashCommand(app, session, line))) return 0;
      } else if (line.trim() !== '') {
        conversation.submit(line);
        // Piped lines are all there at once, and must not interrupt one another.
        if (!terminal.interactive) await conversation.wantsInput();
      }
    }
  } finally {
    clearInterval(timer);
  }
}
