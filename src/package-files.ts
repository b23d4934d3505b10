import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

declare const VUELTA_VERSION: string | undefined;

/** Filled in by the build. */
export const version = typeof VUELTA_VERSION === 'string' ? VUELTA_VERSION : '0.0.0';

/** A file of the installed package, found alike from the source and from the bundles. */
export function packageFile(...parts: string[]): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, 'package.json')) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, ...parts);
}

/** The bundle of `NAME.worker.ts`, for a Worker or a child process. */
export const workerFile = (name: string): string => packageFile('dist', 'workers', `${name}.worker.js`);

/** Imports an ES module from outside the bundle. */
export function importFile<Module>(path: string): Promise<Module> {
  const importUrl: (url: string) => Promise<Module> = createRequire(import.meta.url)(packageFile('bin', 'import.cjs'));
  return importUrl(pathToFileURL(path).href);
}
