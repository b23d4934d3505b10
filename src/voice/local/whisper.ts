/** Whisper, run one utterance at a time. */
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Downloaded } from '../../core/downloads.ts';
import { abandonedDrafts, draftOf } from '../../downloads/places.ts';
import { loadOnnx, type Tensor } from '../../inference/onnx-runtime.ts';
import { openWeights, type Weights } from '../../inference/safetensors.ts';
import { LISTENING_FRAME, LISTENING_RATE } from '../audio/pcm.ts';
import type { Language } from '../text/locale.ts';
import { WINDOW } from './log-mel.ts';
import { HEAD_WIDTH, layersOf, TOKENS, writeNetworks } from './whisper-network.ts';
import { readTokens } from './whisper-tokens.ts';

/** `languages` are those it may be in, the likeliest first. */
export type Transcribe = (sound: Float32Array, languages: Language[]) => Promise<string>;

const FULL_SECONDS = 30;
const SHORTEST_SECONDS = 10;
const SPARE_SECONDS = 3;
const TOKENS_A_SECOND = 10;
/** How much likelier, in logits, another language must be than the expected one. */
const LANGUAGE_MARGIN = 2;
/** One word, with the silence round it, does not tell its language: "sí" is "see". */
const ONE_WORD_SECONDS = 1.5;

function converted(weights: Weights, folder: string): string {
  if (existsSync(folder)) return folder;
  const draft = draftOf(folder);
  try {
    mkdirSync(draft, { recursive: true });
    writeNetworks(weights, draft);
    // Another process may have got there first.
    if (!existsSync(folder)) renameSync(draft, folder);
  } finally {
    for (const path of [draft, ...abandonedDrafts(folder)]) rmSync(path, { recursive: true, force: true });
  }
  return folder;
}

function logProbability(logits: Float32Array, token: number): number {
  const own = logits[token] ?? 0;
  return -Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit - own), 0));
}

function likeliest(logits: Float32Array, last: number): number {
  let best = 0;
  for (let token = 1; token <= last; token++) if ((logits[token] ?? 0) > (logits[best] ?? 0)) best = token;
  return best;
}

export async function loadWhisper({ runtimeFolder, files }: Downloaded): Promise<Transcribe> {
  const [weightsFile = '', vocabularyFile = '', settingsFile = ''] = files;
  const weights = openWeights(weightsFile);
  const tokens = readTokens(vocabularyFile, settingsFile);
  const folder = converted(weights, join(dirname(weightsFile), 'onnx-1'));
  const onnx = loadOnnx(runtimeFolder);
  const [encoder, decoder] = [
    await onnx.load(join(folder, 'encoder.onnx')),
    await onnx.load(join(folder, 'decoder.onnx')),
  ];
  const width = weights.shape(TOKENS)[1] ?? 0;
  const soundPositions = weights.read('model.encoder.embed_positions.weight');
  const pastNames = layersOf(weights, 'decoder').flatMap((layer) => [`${layer}.past0`, `${layer}.past1`]);

  /** Hears the sound, and returns a function that takes the next token and gives the logits of the one after. */
  async function listen(sound: Float32Array, seconds: number): Promise<(token: number) => Promise<Float32Array>> {
    const samples = new Float32Array(seconds * LISTENING_RATE + WINDOW - LISTENING_FRAME);
    samples.set(sound.subarray(0, seconds * LISTENING_RATE), WINDOW / 2);
    const steps = (seconds * LISTENING_RATE) / LISTENING_FRAME / 2;
    const state = await encoder.run({
      samples: onnx.floats(samples, [1, 1, samples.length]),
      positions: onnx.floats(soundPositions.subarray(0, steps * width), [steps, width]),
    });
    for (const name of pastNames) state[name] = onnx.floats([], [1, width / HEAD_WIDTH, 0, HEAD_WIDTH]);
    let position = 0;
    return async (token) => {
      const place = weights.read('model.decoder.embed_positions.weight', position++);
      const embedding = weights.read(TOKENS, token).map((value, at) => value + (place[at] ?? 0));
      const results = await decoder.run({ ...state, embedding: onnx.floats(embedding, [1, 1, width]) });
      for (const name of pastNames) state[name] = results[`${name}.next`] as Tensor;
      return (results.logits as Tensor).data;
    };
  }

  async function attempt(sound: Float32Array, languages: Language[], seconds: number) {
    const next = await listen(sound, seconds);
    let logits = await next(tokens.start);
    const seemsSilent = logProbability(logits, tokens.noSpeech) > Math.log(0.6);
    const score = (language: Language) =>
      (logits[tokens.language(language)] ?? 0) + (language === languages[0] ? LANGUAGE_MARGIN : 0);
    const [language = 'en'] = languages.toSorted((a, b) => score(b) - score(a));
    for (const token of [tokens.language(language), ...tokens.task]) logits = await next(token);

    const written: number[] = [];
    let confidence = 0;
    while (written.length < (sound.length / LISTENING_RATE + 1) * TOKENS_A_SECOND) {
      for (const token of tokens.unwanted) logits[token] = Number.NEGATIVE_INFINITY;
      const token = likeliest(logits, tokens.end);
      if (seemsSilent) confidence += logProbability(logits, token);
      if (token === tokens.end) break;
      written.push(token);
      logits = await next(token);
    }
    const text = seemsSilent && confidence / (written.length + 1) < -1 ? '' : tokens.text(written);
    return { text, stutters: /(\S.{7,}?)\W*\1|(\S.+?)\2{3}/i.test(text) };
  }

  return async (sound, possible) => {
    const languages = sound.length < ONE_WORD_SECONDS * LISTENING_RATE ? possible.slice(0, 1) : possible;
    const seconds = Math.max(SHORTEST_SECONDS, Math.ceil(sound.length / LISTENING_RATE) + SPARE_SECONDS);
    // It was trained on 30 s at a time. Given less it is quicker, but now and then repeats itself.
    const quick = seconds < FULL_SECONDS ? await attempt(sound, languages, seconds) : undefined;
    return quick && !quick.stutters ? quick.text : (await attempt(sound, languages, FULL_SECONDS)).text;
  };
}
