import { dirname, isAbsolute } from 'node:path';
import type { Environment } from '../../../config/folders.ts';
import { unlessAborted } from '../../../core/async.ts';
import type { Downloaded, Needs } from '../../../core/downloads.ts';
import { messageOf } from '../../../core/errors.ts';
import { type Child, startChild } from '../../../inference/child.ts';
import { ONNX_RUNTIME } from '../../../inference/onnx-runtime.ts';
import { type Embedder, embedderName, unitVector } from '../embedder.ts';
import type { EmbedApi } from './embed.worker.ts';

const FILES = ['config.json', 'tokenizer_config.json', 'tokenizer.json', 'model.safetensors'];
/** Stored vectors are only good while the weights stay the same, so the default model's are checked. */
const DEFAULT_WEIGHTS = { megabytes: 471, sha256: 'eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b' };

/** `model` is a repository on the hub, or the absolute path of a folder that holds the same files. */
export function localNeeds(model: string): Needs {
  const isDefault = `local:${model}` === embedderName.parse('local');
  const files = FILES.map((path) => ({
    repo: model,
    path,
    ...(isDefault && path === FILES.at(-1) && DEFAULT_WEIGHTS),
  }));
  return { purpose: 'search by meaning', runtime: ONNX_RUNTIME, files: isAbsolute(model) ? [] : files };
}

export function localEmbedder(model: string, { runtimeFolder, files }: Downloaded, environment: Environment): Embedder {
  const folder = files[0] ? dirname(files[0]) : model;
  let child: Child<EmbedApi> | undefined;
  const explain = (error: unknown): never => {
    throw new Error(`Cannot run the local embedder ${model}: ${messageOf(error)}`);
  };

  return {
    name: `local:${model}`,
    batchSize: 32,
    close: () => child?.close(),
    async embed(texts, role, signal) {
      // The E5 family was trained with these words in front.
      const prefix = /\be5\b/i.test(model) ? (role === 'query' ? 'query: ' : 'passage: ') : '';
      child ??= startChild<EmbedApi>('embed', environment, { idles: true, onCrash: () => (child = undefined) });
      const prefixed = texts.map((text) => prefix + text);
      const vectors = await unlessAborted(child.call('embed', runtimeFolder, folder, prefixed).catch(explain), signal);
      return vectors.map(unitVector);
    },
  };
}
