/** Loads a module that the user has named. TypeScript needs no build, and `import 'vuelta'` works from any folder. */
import { mkdirSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { createJiti } from 'jiti';
import { codeOf, messageOf, UsageError } from '../core/errors.ts';
import { readTextFile } from '../files/read-text.ts';
import { OWNER_ONLY } from '../files/write-file.ts';

const MODULE_ENDING = /\.[cm]?[jt]s$/i;
const LIMIT_MEGABYTES = 32;

/** The loader's default is in the shared temporary folder, where another user could plant code. */
function privateCache(folder: string): string | false {
  try {
    mkdirSync(folder, { recursive: true, mode: OWNER_ONLY.folder });
    return folder;
  } catch {
    return false;
  }
}

/** The cause, with its line where that is known, and without the stack. */
function explain(error: unknown, filename: string): string {
  const message = messageOf(error);
  const [, syntax, file, line] = /^\w*Error: (.*?)\s+(\S[^\n]*):(\d+):\d+$/s.exec(message.replace(/ +\n/, '\n')) ?? [];
  if (syntax && file) return `${file === filename ? '' : `${relative('.', file)}, `}line ${line}: ${syntax}`;

  const [cause = message] = message.split('\nRequire stack:');
  if (codeOf(error)?.endsWith('MODULE_NOT_FOUND')) return `${cause}. Check the path, or install it beside the file.`;
  const thrownAt = error instanceof Error && error.stack?.split(`${filename}:`)[1]?.match(/^\d+/);
  return thrownAt ? `line ${thrownAt[0]}: ${cause}` : cause;
}

/** What a file's default export holds, not yet checked. `library` is what it gets for `import … from 'vuelta'`. */
export async function importTools(file: string, cacheFolder: string, library: object): Promise<unknown[]> {
  const source = readTextFile(file, LIMIT_MEGABYTES);
  if (!MODULE_ENDING.test(file)) throw new UsageError(`Cannot load ${file}: a tool file ends in .ts, .js or .mjs.`);
  const filename = resolve(file);
  const jiti = createJiti(filename, {
    fsCache: privateCache(cacheFolder),
    interopDefault: false,
    virtualModules: { vuelta: library },
  });

  let exports: { default?: unknown; run?: unknown };
  try {
    exports = Object(await jiti.evalModule(source, { filename, async: true }));
  } catch (error) {
    throw new UsageError(`Cannot load ${file}: ${explain(error, filename)}`);
  }
  // `module.exports = tool` has no default export.
  const exported = exports.default ?? (Array.isArray(exports) || exports.run ? exports : []);
  const tools = [exported].flat();
  if (tools.length > 0) return tools;
  throw new UsageError(`Cannot load ${file}: its default export must be a tool or a list of tools.`);
}
