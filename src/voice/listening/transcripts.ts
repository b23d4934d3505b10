/** Not everything that is transcribed was said by the user. */
import { plainWords } from '../text/locale.ts';
import type { Segment } from '../text/segments.ts';

/** Whisper learnt from subtitles, and writes their closing lines when it hears nothing. */
const SIGN_OFFS =
  /^(muchas )?gracias por ver( (el|este) video)?$|^subtitul(os|ado) (realizados )?por .*|amara org|^suscribete( al canal)?$|^thanks?( you)? for watching$|^subtitles by .*|^(please )?(like and )?subscribe$/;
const MURMURS = /^(m+|m*h+m*|a+h+|e+h+|u+h+|u+m+|huh|aja|ejem|ahem)$/;
const STOPPERS = /^(no|stop|wait|enough|para|espera|espere|basta|alto|calla)$/;
const SHORTEST_ECHO = 3;
const LONGEST_SCRAP = 4;

/** The transcript without captions such as "[cough]". Empty if no more than a murmur or a sign-off is left. */
export function realWords(transcript: string): string {
  const text = transcript.replace(/\[[^\]]*\]|^\s*(\([^)]*\)|\*[^*]*\*)|[♪♫]/g, '').trim();
  const words = plainWords(text);
  return words.every((word) => MURMURS.test(word)) || SIGN_OFFS.test(words.join(' ')) ? '' : text;
}

/** What a recogniser may make of a scrap of echo: any few words, unless they ask for silence. */
export function mayBeScrap(transcript: string): boolean {
  const words = plainWords(transcript);
  return words.length <= LONGEST_SCRAP && !words.some((word) => STOPPERS.test(word));
}

/** Whether a transcript repeats what was just played. A word or two in common may be chance. */
export function likenessTo(played: readonly Segment[], transcript: string): 'echo' | 'perhaps' | 'none' {
  const words = plainWords(transcript);
  const own = ` ${(['spoken', 'written'] as const).flatMap((form) => played.flatMap((segment) => plainWords(segment[form]))).join(' ')} `;
  if (words.length < SHORTEST_ECHO)
    return own.includes(` ${words.join(' ')} `) && !words.every((word) => STOPPERS.test(word)) ? 'perhaps' : 'none';
  const pairs = words.slice(1).map((word, index) => ` ${words[index]} ${word} `);
  return pairs.filter((pair) => own.includes(pair)).length >= pairs.length * 0.7 ? 'echo' : 'none';
}
