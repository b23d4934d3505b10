import type { Downloaded } from '../../core/downloads.ts';
import { serve } from '../../inference/child.ts';
import { loadOnnx } from '../../inference/onnx-runtime.ts';
import { toFloats } from '../audio/pcm.ts';
import type { Language } from '../text/locale.ts';
import { loadSilero } from './silero.ts';
import { loadWhisper, type Transcribe } from './whisper.ts';

let transcribe: Transcribe;
let hasVoice: (sound: Float32Array) => Promise<boolean>;

const api = {
  async load(downloaded: Downloaded): Promise<void> {
    transcribe = await loadWhisper(downloaded);
    hasVoice = await loadSilero(loadOnnx(downloaded.runtimeFolder));
  },
  async transcribe(samples: Int16Array, languages: Language[]): Promise<string> {
    const sound = toFloats(samples);
    return (await hasVoice(sound)) ? transcribe(sound, languages) : '';
  },
};

export type WhisperApi = typeof api;
serve(api);
