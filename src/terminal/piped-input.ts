import { createInterface } from 'node:readline';
import { unlessAborted } from '../core/async.ts';
import { UsageError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import { grouped } from '../core/text.ts';
import { decodeText } from '../files/read-text.ts';

/** One reader for the life of the process, so lines that arrive together wait their turn. */
export function pipedLines(): (signal?: AbortSignal) => Promise<string | undefined> {
  const lines = createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })[Symbol.asyncIterator]();
  let next: Promise<IteratorResult<string>> | undefined;
  return async (signal) => {
    next ??= lines.next();
    const line = await (signal ? unlessAborted(next, signal).catch(() => undefined) : next);
    if (!line) return undefined;
    next = undefined;
    return line.done ? undefined : line.value.replace(/^\ufeff/, '');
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
