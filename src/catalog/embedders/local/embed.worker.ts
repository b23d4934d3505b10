/** Runs the local model in a process of its own, where it blocks no prompt. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { serve } from '../../../inference/child.ts';
import { loadOnnx } from '../../../inference/onnx-runtime.ts';
import { openWeights } from '../../../inference/safetensors.ts';
import { type BertConfig, encoderNetwork, inputFor } from './bert.ts';
import { tokenizerOf } from './tokens.ts';

/** Sentence models are trained on no more than this, and the time grows with it. */
const MAX_TOKENS = 128;

async function load(runtimeFolder: string, modelFolder: string) {
  const json = (file: string) => JSON.parse(readFileSync(join(modelFolder, file), 'utf8'));
  const config: BertConfig = json('config.json');
  const weights = openWeights(join(modelFolder, 'model.safetensors'));
  const onnx = loadOnnx(runtimeFolder);
  const network = await onnx.load(encoderNetwork(config, weights));
  const tokensOf = tokenizerOf(json('tokenizer.json'), json('tokenizer_config.json'));

  return async (text: string): Promise<Float32Array> => {
    const ids = tokensOf(text);
    const kept = ids.length > MAX_TOKENS ? [...ids.slice(0, MAX_TOKENS - 1), ...ids.slice(-1)] : ids;
    const tokens = onnx.floats(inputFor(kept, weights), [1, kept.length, config.hidden_size]);
    return Float32Array.from((await network.run({ tokens })).meaning?.data ?? []);
  };
}

let embed: Awaited<ReturnType<typeof load>> | undefined;

const api = {
  async embed(runtimeFolder: string, modelFolder: string, texts: string[]): Promise<Float32Array[]> {
    embed ??= await load(runtimeFolder, modelFolder);
    const vectors: Float32Array[] = [];
    for (const text of texts) vectors.push(await embed(text));
    return vectors;
  },
};

export type EmbedApi = typeof api;
serve(api);
