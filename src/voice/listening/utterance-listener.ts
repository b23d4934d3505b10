/** Listens with a recogniser that takes whole utterances, as Whisper does. Silence never reaches it. */
import { FRAME_MS, joined } from '../audio/pcm.ts';
import type { Hearing, Listener } from './listener.ts';

const LEAD_IN_FRAMES = 50;
/** Transcribing starts at a short pause, so that the words are ready if the pause turns out to end the turn. */
const SHORT_PAUSE_MS = 250;
const END_OF_TURN_MS = 700;
const PREVIEW_FRAMES = { quick: 300, slow: 800 };
/** An early try cannot be called off, so on a slower recogniser it would hold up the one that counts. */
const SLOW_MS = 1500;
/** Whisper takes 30 s at most. A longer turn is cut at a gap between words, if one comes in time. */
const [LONG_FRAMES, LONGEST_FRAMES] = [2200, 2900];

interface Utterance {
  frames: Int16Array[];
  /** The transcript of all the speech so far. */
  words?: Promise<string>;
}

/** `pace` is a first guess. The time that each transcript takes corrects it. */
export function utteranceListener(
  transcribe: (samples: Int16Array) => Promise<string>,
  hearing: Hearing,
  pace: 'quick' | 'slow' = 'quick',
): Listener {
  const leadIn: Int16Array[] = [];
  let open: Utterance | undefined;
  /** The finished utterances of this turn. A turn has several when the user goes on before the words are ready. */
  let turn = { parts: [] as string[], unfinished: 0 };
  let settled = Promise.resolve();
  let running = 0;

  async function wordsOf({ frames }: Utterance): Promise<string> {
    const startedAt = performance.now();
    running++;
    const words = await transcribe(joined(frames)).catch((error) => hearing.onFailure(error));
    running--;
    if (words) pace = performance.now() - startedAt > SLOW_MS ? 'slow' : 'quick';
    return words ?? '';
  }
  const textOf = (parts: string[]) => parts.filter(Boolean).join(' ');

  async function preview(utterance: Utterance, words: Promise<string>): Promise<string> {
    const text = await words;
    if (open === utterance && text) hearing.onWords(textOf([...turn.parts, text]));
    return text;
  }

  function close(): Promise<void> {
    if (!open) return settled;
    const [own, words] = [turn, open.words ?? wordsOf(open)];
    open = undefined;
    own.unfinished++;
    settled = settled.then(async () => {
      own.parts.push(await words);
      if (own !== turn || --own.unfinished > 0) return;
      if (!open) hearing.onTurn(textOf(own.parts.splice(0)));
      else if (textOf(own.parts)) hearing.onWords(textOf(own.parts));
    });
    return settled;
  }

  /** A long sound with no words in it, such as a passing lorry, must not hold up the conversation. */
  async function previewLong(utterance: Utterance): Promise<void> {
    const text = await preview(utterance, wordsOf(utterance));
    if (!text && open === utterance) close();
  }

  return {
    hear(frame, { starts, quietMs }) {
      if (starts) open ??= { frames: leadIn.splice(0) };
      if (!open) return void (leadIn.push(frame) > LEAD_IN_FRAMES && leadIn.shift());
      const length = open.frames.push(frame);
      if (quietMs === 0) open.words = undefined;

      if (quietMs >= END_OF_TURN_MS) close();
      else if (length >= LONGEST_FRAMES || (length >= LONG_FRAMES && quietMs === FRAME_MS * 8)) {
        close();
        open = { frames: [] };
      } else if (running > 0) return;
      else if (quietMs >= SHORT_PAUSE_MS && pace === 'quick') open.words ??= preview(open, wordsOf(open));
      else if (length % PREVIEW_FRAMES[pace] === 0) previewLong(open);
    },
    flush: close,
    end: close,
    discard() {
      open = undefined;
      turn = { parts: [], unfinished: 0 };
    },
  };
}
