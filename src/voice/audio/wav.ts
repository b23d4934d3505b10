import { closeSync, openSync, writeSync } from 'node:fs';
import { codeOf, messageOf, UsageError } from '../../core/errors.ts';
import { bytesOf, resampled, toSamples } from './pcm.ts';

const [INTEGER, FLOAT, A_LAW, MU_LAW, EXTENSIBLE] = [1, 3, 6, 7, 0xfffe];
const HEADER_BYTES = 44;

/** The two encodings of telephony: a sign, a 3-bit exponent and a 4-bit step. */
function expanded(byte: number, encoding: number): number {
  const code = byte ^ (encoding === A_LAW ? 0x55 : 0xff);
  const [exponent, step] = [(code >> 4) & 7, code & 15];
  const aLaw = exponent === 0 ? step * 16 + 8 : (step * 16 + 264) << (exponent - 1);
  const size = encoding === A_LAW ? -aLaw : ((step * 8 + 132) << exponent) - 132;
  return (code & 0x80 ? -size : size) / 32768;
}

function readerFor(data: Buffer, encoding: number, width: number): ((at: number) => number) | undefined {
  if (encoding === INTEGER && width === 1) return (at) => data.readUInt8(at) / 128 - 1;
  if (encoding === INTEGER && width > 1 && width <= 4) return (at) => data.readIntLE(at, width) / 2 ** (width * 8 - 1);
  if (encoding === FLOAT && width === 4) return (at) => data.readFloatLE(at) || 0;
  if (encoding === FLOAT && width === 8) return (at) => data.readDoubleLE(at) || 0;
  if ((encoding === A_LAW || encoding === MU_LAW) && width === 1) return (at) => expanded(data.readUInt8(at), encoding);
  return undefined;
}

function chunksOf(file: Buffer): Map<string, Buffer> {
  const chunks = new Map<string, Buffer>();
  for (let at = 12; at + 8 <= file.length; ) {
    const name = file.toString('latin1', at, at + 4);
    // A recorder that streams, or was stopped short, leaves the length at zero or far too large.
    const size = file.readUInt32LE(at + 4) || (name === 'data' ? file.length : 0);
    chunks.set(name, file.subarray(at + 8, at + 8 + size));
    at += 8 + size + (size % 2);
  }
  return chunks;
}

/** A WAV file's sound, mixed down to one channel at `rate`. */
export function decodeWav(file: Buffer, rate: number, name: string): Int16Array {
  const refusal = (problem: string) =>
    new UsageError(`Cannot read ${name}: ${problem}. Convert it first, for example: ffmpeg -i FILE speech.wav`);
  if (!/^(RIFF|RF64).{4}WAVE/s.test(file.toString('latin1', 0, 12))) throw refusal('it is not a WAV file');
  const chunks = chunksOf(file);
  const [format, data] = [chunks.get('fmt '), chunks.get('data')];
  if (!format || format.length < 16 || !data) throw refusal('it is damaged or cut short');

  const [tag, channels, ownRate] = [format.readUInt16LE(0), format.readUInt16LE(2), format.readUInt32LE(4)];
  const width = Math.ceil(format.readUInt16LE(14) / 8);
  const read = readerFor(data, tag === EXTENSIBLE && format.length >= 26 ? format.readUInt16LE(24) : tag, width);
  if (!read) throw refusal('its sound is compressed');
  if (channels === 0 || ownRate < 4000 || ownRate > 768_000) throw refusal('its header is damaged');

  const mono = new Float32Array(Math.floor(data.length / width / channels)).map((_, frame) => {
    let sum = 0;
    for (let channel = 0; channel < channels; channel++) sum += read((frame * channels + channel) * width);
    return sum / channels;
  });
  return toSamples(resampled(mono, ownRate, rate));
}

function header(rate: number, dataBytes: number): Buffer {
  const bytes = Buffer.from('RIFF....WAVEfmt '.padEnd(HEADER_BYTES - 8, '\0').concat('data....'), 'latin1');
  const longs = { 4: HEADER_BYTES - 8 + dataBytes, 16: 16, 24: rate, 28: rate * 2, 40: dataBytes };
  for (const [at, value] of Object.entries(longs)) bytes.writeUInt32LE(value, Number(at));
  for (const [at, value] of Object.entries({ 20: INTEGER, 22: 1, 32: 2, 34: 16 }))
    bytes.writeUInt16LE(value, Number(at));
  return bytes;
}

/** The file is a whole WAV after every write, so an interrupted run leaves one that plays. */
export function createWav(path: string, rate: number): { write(samples: Int16Array): void; close(): void } {
  function explained<Value>(work: () => Value, Failure: new (message: string) => Error): Value {
    try {
      return work();
    } catch (error) {
      const cause = codeOf(error) === 'ENOENT' ? 'its folder does not exist' : messageOf(error);
      throw new Failure(`Cannot write ${path}: ${cause}. Name another file with --output.`);
    }
  }
  const file = explained(() => openSync(path, 'w'), UsageError);
  let size = 0;
  let isOpen = true;
  function append(samples: Int16Array): void {
    size += writeSync(file, bytesOf(samples), 0, samples.byteLength, HEADER_BYTES + size);
    writeSync(file, header(rate, size), 0, HEADER_BYTES, 0);
  }
  explained(() => append(new Int16Array()), UsageError);
  return {
    write: (samples) => isOpen && explained(() => append(samples), Error),
    close() {
      if (isOpen) closeSync(file);
      isOpen = false;
    },
  };
}
