/** Writes an ONNX network: a small protobuf of operations, and the weights in a file beside it. */
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';

type Field = [number: number, value: number | string | Buffer];
type Attributes = Record<string, number | number[]>;

const TYPES = { Float32Array: 1, Uint8Array: 2, BigInt64Array: 7 };
const OPSETS = { '': 20, 'com.microsoft': 1 };
const PAGE_BYTES = 65_536;

const varint = (n: number): number[] => (n < 128 ? [n] : [(n % 128) + 128, ...varint(Math.floor(n / 128))]);

/** The field numbers are those of onnx.proto. */
function message(...fields: Field[]): Buffer {
  const parts = fields.flatMap(([number, value]) => {
    if (typeof value === 'number') return [Buffer.from([...varint(number * 8), ...varint(value)])];
    return [Buffer.from([...varint(number * 8 + 2), ...varint(Buffer.byteLength(value))]), Buffer.from(value)];
  });
  return Buffer.concat(parts);
}

const each = (number: number, values: Field[1][]): Field[] => values.map((value) => [number, value]);
const floatsNamed = (name: string) => message([1, name], [2, message([1, message([1, TYPES.Float32Array])])]);

function attribute([name, value]: [string, number | number[]]): Buffer {
  return Array.isArray(value)
    ? message([1, name], ...each(8, value), [20, 7])
    : message([1, name], [3, value], [20, 2]);
}

export class Graph {
  readonly #path: string;
  readonly #weights: number;
  readonly #fields: Field[] = [[2, 'graph']];
  #weightBytes = 0;

  constructor(path: string) {
    this.#path = path;
    this.#weights = openSync(`${path}.data`, 'w');
  }

  input(name: string): string {
    this.#fields.push([11, floatsNamed(name)]);
    return name;
  }

  output(name: string, value: string): void {
    this.node('Identity', [value], [name]);
    this.#fields.push([12, floatsNamed(name)]);
  }

  constant(values: Float32Array | Uint8Array | BigInt64Array, shape = [values.length]): string {
    const name = `c${this.#fields.length}`;
    const bytes = Buffer.from(values.buffer, values.byteOffset, values.byteLength);
    const type = TYPES[values[Symbol.toStringTag]];
    this.#fields.push([5, message(...each(1, shape), [2, type], [8, name], ...this.#stored(bytes))]);
    return name;
  }

  /** An operation with one result. A name such as `com.microsoft.MatMulNBits` carries its domain. */
  op(type: string, inputs: string[], attributes: Attributes = {}): string {
    const result = `v${this.#fields.length}`;
    this.node(type, inputs, [result], attributes);
    return result;
  }

  node(type: string, inputs: string[], results: string[], attributes: Attributes = {}): void {
    const [, domain = '', name = type] = /^(.*)\.(\w+)$/.exec(type) ?? [];
    const settings = each(5, Object.entries(attributes).map(attribute));
    this.#fields.push([1, message(...each(1, inputs), ...each(2, results), [4, name], ...settings, [7, domain])]);
  }

  save(): void {
    closeSync(this.#weights);
    const opsets = Object.entries(OPSETS).map(([domain, version]) => message([1, domain], [2, version]));
    writeFileSync(this.#path, message([1, 9], [7, message(...this.#fields)], ...each(8, opsets)));
  }

  #stored(bytes: Buffer): Field[] {
    if (bytes.length < PAGE_BYTES) return [[9, bytes]];
    const place = { location: `${basename(this.#path)}.data`, offset: this.#weightBytes, length: bytes.length };
    // Weights that start on a page can be mapped instead of read.
    const padded = Buffer.concat([bytes], Math.ceil(bytes.length / PAGE_BYTES) * PAGE_BYTES);
    writeFileSync(this.#weights, padded);
    this.#weightBytes += padded.length;
    const entries = Object.entries(place).map(([key, value]) => message([1, key], [2, String(value)]));
    return [...each(13, entries), [14, 1]];
  }
}
