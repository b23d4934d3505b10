import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { TextDecoder } from 'node:util';
import { unlessAborted } from '../core/async.ts';
import { UsageError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import { grouped } from '../core/text.ts';
import { decodeText, encodingOf } from '../files/read-text.ts';

/** Bytes as one character each, so that a line can be decoded once it is whole. UTF-16 is recoded on the way. */
async function* bytewise(input: AsyncIterable<Buffer>): AsyncIterable<string> {
  let decoder: TextDecoder | undefined;
  for await (const chunk of input) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    const bytes = decoder.encoding === 'utf-8' ? chunk : Buffer.from(decoder.decode(chunk, { stream: true }));
    yield bytes.toString('latin1');
  }
}

/** One reader for the life of the process, so lines that arrive together wait their turn. */
export function pipedLines(
  pipe: AsyncIterable<Buffer> = process.stdin,
): (signal?: AbortSignal) => Promise<string | undefined> {
  const input = Readable.from(bytewise(pipe));
  const lines = createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })[Symbol.asyncIterator]();
  let next: Promise<IteratorResult<string>> | undefined;
  return async (signal) => {
    next ??= lines.next();
    const line = await (signal ? unlessAborted(next, signal).catch(() => undefined) : next);
    if (!line) return undefined;
    next = undefined;
    return line.done ? undefined : decodeText(Buffer.from(line.value, 'latin1'));
  };
}

/** All of the piped input, or nothing if the pipe stays silent for `patienceMs`. */
export function readPipe(patienceMs?: number): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const giveUp = () => {
      process.stdin.destroy();
      resolve(undefined);
    };
    const timer = patienceMs === undefined ? undefined : setTimeout(giveUp, patienceMs);
    process.stdin
      .on('data', (chunk: Buffer) => {
        clearTimeout(timer);
        chunks.push(chunk);
        size += chunk.length;
        if (size <= LIMITS.promptCharacters * 4) return;
        process.stdin.destroy();
        reject(
          new UsageError(
            `The piped input is over the limit of ${grouped(LIMITS.promptCharacters)} characters. Send less.`,
          ),
        );
      })
      .on('error', giveUp)
      .on('end', () => {
        clearTimeout(timer);
        resolve(decodeText(Buffer.concat(chunks)));
      });
  });
}
