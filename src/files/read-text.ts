/** The one place where a user's text file becomes a string, however it was saved. */
import { readFileSync, statSync } from 'node:fs';
import { codeOf, messageOf, UsageError } from '../core/errors.ts';

const MEGABYTE = 1024 * 1024;

export function encodingOf(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return 'utf-8';
}

/** Decodes UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark, and turns every line ending into `\n`. */
export function decodeText(bytes: Uint8Array): string {
  let text: string;
  try {
    text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    // Without `stream`, some Node versions read this encoding as Latin-1 and lose the euro sign.
    text = new TextDecoder('windows-1252').decode(bytes, { stream: true });
  }
  return text.replace(/\r\n?/g, '\n');
}

export function readBytes(path: string, limitMegabytes: number): Buffer {
  try {
    const { size } = statSync(path);
    if (size <= limitMegabytes * MEGABYTE) return readFileSync(path);
    throw new Error(
      `it is ${Math.ceil(size / MEGABYTE)} MB, and the limit is ${limitMegabytes} MB. Use a smaller file.`,
    );
  } catch (error) {
    const causes: Record<string, string> = {
      ENOENT: 'there is no such file. Check the path.',
      EISDIR: 'it is a folder. Name a file.',
      EACCES: 'permission was denied. Check who owns the file.',
    };
    throw new UsageError(`Cannot read ${path}: ${causes[codeOf(error) ?? ''] ?? messageOf(error)}`);
  }
}

export const readTextFile = (path: string, limitMegabytes = 64): string => decodeText(readBytes(path, limitMegabytes));
