/** What listening and speaking without keys must download. */
import type { Needs, Runtime } from '../../core/downloads.ts';
import { UsageError } from '../../core/errors.ts';
import { ONNX_RUNTIME } from '../../inference/onnx-runtime.ts';
import { LANGUAGE_NAMES, type Locale } from '../text/locale.ts';

const RUNTIME: Runtime = {
  name: 'speech',
  packages: { ...ONNX_RUNTIME.packages, '@echogarden/espeak-ng-emscripten': '0.3.5' },
  megabytes: ONNX_RUNTIME.megabytes + 20,
};

const WHISPER_MEGABYTES = new Map([
  ['tiny', 151],
  ['base', 290],
  ['small', 967],
]);

/** Whisper is weaker in Spanish, and takes one size more to do as well there. */
export const defaultWhisper = ({ language }: Locale): string => (language === 'es' ? 'small' : 'base');

export function whisperNeeds(size: string): Needs {
  const megabytes = WHISPER_MEGABYTES.get(size);
  if (!megabytes)
    throw new UsageError(`There is no Whisper "${size}". Use whisper:tiny, whisper:base or whisper:small.`);
  const repo = `openai/whisper-${size}`;
  const files = [
    { repo, path: 'model.safetensors', megabytes },
    { repo, path: 'vocab.json', megabytes: 0.8 },
    { repo, path: 'generation_config.json', megabytes: 0.01 },
  ];
  return { purpose: 'speech recognition', runtime: RUNTIME, files };
}

export function defaultPiper({ language, region = 'ES' }: Locale): string {
  if (language === 'en') return 'en_US-john-medium';
  return region === 'ES' ? 'es_ES-davefx-medium' : 'es_MX-ald-medium';
}

export function piperNeeds(voice: string, locale: Locale): Needs {
  const [, tag, language, name, quality] = /^(([a-z]{2})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)$/.exec(voice) ?? [];
  if (language !== locale.language) {
    const wanted = `a Piper voice for ${LANGUAGE_NAMES[locale.language]}`;
    throw new UsageError(`"${voice}" is not ${wanted}. Try --speak piper:${defaultPiper(locale)}, or another --lang.`);
  }
  const [repo, path] = ['rhasspy/piper-voices', `${language}/${tag}/${name}/${quality}/${voice}.onnx`];
  const files = [
    { repo, path, megabytes: quality === 'high' ? 115 : 64 },
    { repo, path: `${path}.json`, megabytes: 0.01 },
  ];
  return { purpose: 'a local voice', runtime: RUNTIME, files };
}
