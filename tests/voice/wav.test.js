import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesOf, joined, levelOf, sampleReader } from '../../src/voice/audio/pcm.ts';
import { createWav, decodeWav } from '../../src/voice/audio/wav.ts';
import { tempFolder } from '../support/cli.js';
import { wavFile } from '../vendors/tone-speech.js';

const wave = (hertz, rate) =>
  Array.from({ length: rate / 10 }, (_, at) => Math.sin((2 * Math.PI * hertz * at) / rate) / 2);
const WRITERS = {
  '8-bit': [1, 8, (data, value, at) => data.writeUInt8(Math.round(value * 128 + 128), at)],
  '16-bit': [1, 16, (data, value, at) => data.writeInt16LE(value * 2 ** 15, at)],
  '24-bit': [1, 24, (data, value, at) => data.writeIntLE(Math.round(value * 2 ** 23), at, 3)],
  float: [3, 32, (data, value, at) => data.writeFloatLE(value, at)],
};

function recording(kind, rate, channels, hertz = 440) {
  const [encoding, bits, write] = WRITERS[kind];
  const values = wave(hertz, rate).flatMap((value) => Array(channels).fill(value));
  const data = Buffer.alloc((values.length * bits) / 8);
  for (const [index, value] of values.entries()) write(data, value, (index * bits) / 8);
  return wavFile(data, { encoding, bits, rate, channels });
}
const decoded = (file) => decodeWav(file, 16_000, 'take.wav');

test.each([
  ['8-bit', 8000, 1],
  ['16-bit', 22_050, 1],
  ['16-bit', 44_100, 2],
  ['24-bit', 48_000, 2],
  ['float', 96_000, 1],
])('a %s recording at %i Hz in %i channels gives the same sound', (...format) => {
  const samples = decoded(recording(...format));
  const errors = wave(440, 16_000).map((value, at) => Math.abs(samples[at] / 32768 - value));
  expect(samples).toHaveLength(1600);
  expect(Math.max(...errors.slice(30, -30))).toBeLessThan(0.02);
});

test('sound above what 16 kHz can hold does not fold back as noise', () => {
  expect(levelOf(decoded(recording('16-bit', 48_000, 1, 12_000)).subarray(30, -30))).toBeLessThan(-55);
});

test('tags before the sound, and the length that a streaming recorder leaves, change nothing', () => {
  const plain = recording('16-bit', 16_000, 1);
  const tagged = Buffer.concat([plain.subarray(0, 36), Buffer.from('LIST\x03\0\0\0abc\0'), plain.subarray(36)]);
  const streamed = [0, 0xff].map((byte) => Buffer.from(plain).fill(byte, 40, 44));
  for (const file of [tagged, ...streamed]) expect(decoded(file)).toEqual(decoded(plain));
});

test('another format or a damaged file is refused with the remedy, whichever byte is wrong', () => {
  const plain = recording('16-bit', 16_000, 1).subarray(0, 400);
  expect(() => decoded(Buffer.from('ID3 and so on'))).toThrow(/take.wav: it is not a WAV file. Convert it/);
  expect(() => decoded(plain.subarray(0, 30))).toThrow(/cut short/);
  expect(() => decoded(wavFile(Buffer.alloc(8), { encoding: 0x55 }))).toThrow(/compressed/);
  const readsOrRefuses = (at, byte) => {
    try {
      decoded(Buffer.from(plain).fill(byte, at, at + 1));
    } catch (error) {
      expect(error.message).toMatch(/^Cannot read take.wav/);
    }
  };
  fc.assert(fc.property(fc.nat(43), fc.nat(255), readsOrRefuses), { seed: 5, numRuns: 300 });
});

test('a file being written is a whole WAV after every write', () => {
  const path = join(tempFolder(), 'out.wav');
  const file = createWav(path, 24_000);
  file.write(Int16Array.of(1, -2));
  file.write(Int16Array.of(3));
  expect(readFileSync(path)).toEqual(wavFile(bytesOf(Int16Array.of(1, -2, 3)), { rate: 24_000 }));
  file.close();
});

test('a stream of bytes gives the same samples wherever it is cut', () => {
  const sameEitherWay = (chunks) => {
    const all = Buffer.concat(chunks);
    const read = sampleReader();
    expect(bytesOf(joined(chunks.map(read)))).toEqual(all.subarray(0, all.length - (all.length % 2)));
  };
  fc.assert(fc.property(fc.array(fc.uint8Array()), sameEitherWay), { seed: 5 });
});
