/**
 * The speech of the emulators: each word is a tone of its own. No model stands behind it, yet a transcript depends on
 * the sound that really arrived, so lost sound loses words and an echo repeats them.
 */
const [LOWEST_HERTZ, STEP_HERTZ, MOST_WORDS] = [300, 20, 300];
const [TONE_MS, GAP_MS, SHORTEST_FRAMES] = [160, 40, 9];
const vocabulary = [];

const samplesOf = (ms, rate, sample) => silence(ms, rate).map((_, at) => sample(at));
export const silence = (ms, rate = 16_000) => new Int16Array((ms * rate) / 1000);
export const bytesIn = (samples) => Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength);
export const samplesIn = (bytes) => new Int16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1);
export const sounds = (...parts) => samplesIn(Buffer.concat(parts.map(bytesIn)));

export function tones(text, rate = 16_000) {
  const words = text.split(' ').flatMap((word) => {
    if (!vocabulary.includes(word) && vocabulary.push(word) > MOST_WORDS) throw new Error('Too many different words.');
    const turn = (2 * Math.PI * (LOWEST_HERTZ + STEP_HERTZ * vocabulary.indexOf(word))) / rate;
    return [samplesOf(TONE_MS, rate, (at) => 9000 * Math.sin(turn * at)), silence(GAP_MS, rate)];
  });
  return sounds(...words);
}

/** Loud, and no word. */
export function cough(ms = 250, loudness = 9000) {
  let seed = 1;
  return samplesOf(ms, 16_000, () => {
    seed = (seed * 16_807) % 2_147_483_647;
    return (seed / 2 ** 30 - 1) * loudness;
  });
}

/** Returns a function that takes 10 ms of sound, and says whether it is loud and which word it has ended. */
export function toneReader() {
  let crossings = [];
  let last = 0;
  return (frame) => {
    const isLoud = frame.some((sample) => Math.abs(sample) > 500);
    if (isLoud) {
      let count = 0;
      for (const sample of frame) {
        if (sample < 0 !== last < 0) count++;
        last = sample;
      }
      crossings.push(count);
      return { isLoud };
    }
    const inner = crossings.slice(1, -1);
    crossings = [];
    if (inner.length + 2 < SHORTEST_FRAMES || Math.max(...inner) - Math.min(...inner) > 2) return { isLoud };
    const hertz = (50 * inner.reduce((sum, count) => sum + count)) / inner.length;
    return { isLoud, word: vocabulary[Math.round((hertz - LOWEST_HERTZ) / STEP_HERTZ)] };
  };
}

export const framesIn = (samples, size = 160) =>
  Array.from({ length: Math.floor(samples.length / size) }, (_, at) => samples.subarray(at * size, (at + 1) * size));

export function textIn(samples, rate = 16_000) {
  const read = toneReader();
  const frames = framesIn(sounds(samples, silence(20, rate)), rate / 100);
  return frames.flatMap((frame) => read(frame).word ?? []).join(' ');
}

export function wavFile(data, { rate = 16_000, channels = 1, bits = 16, encoding = 1 } = {}) {
  const block = (channels * bits) / 8;
  const fields = [
    Buffer.from('RIFF'),
    Uint32Array.of(36 + data.byteLength),
    Buffer.from('WAVEfmt '),
    Uint32Array.of(16),
    Uint16Array.of(encoding, channels),
    Uint32Array.of(rate, rate * block),
    Uint16Array.of(block, bits),
    Buffer.from('data'),
    Uint32Array.of(data.byteLength),
  ];
  return Buffer.concat([...fields, data].map(bytesIn));
}
