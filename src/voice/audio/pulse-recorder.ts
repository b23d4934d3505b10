/** PulseAudio's own recorder, which PipeWire serves too. Through ALSA's plugin, the audio package spins half a core. */
import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { FRAME_MS, LISTENING_RATE } from './pcm.ts';

const FORMAT = ['--format=s16le', '--channels=1', `--rate=${LISTENING_RATE}`, `--latency-msec=${FRAME_MS * 2}`];

/** The default microphone. The stream fails where there is no recorder or no server, and when either goes away. */
export function pulseRecorder(): Readable {
  // Detached, it gets no Ctrl-C. It ends when nobody reads its sound any more.
  const { stdout } = spawn('parec', ['--raw', '--client-name=vuelta', ...FORMAT], {
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  }).on('error', () => {});
  return stdout.on('end', () => stdout.destroy(new Error('the sound server went away')));
}
