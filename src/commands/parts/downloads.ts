import { existsSync } from 'node:fs';
import { createQueue } from '../../core/async.ts';
import type { Downloaded, Downloads, Needs } from '../../core/downloads.ts';
import { hubFilePath, runtimeFolder } from '../../downloads/places.ts';
import type { App } from './app.ts';

/** Two parts that want the same thing at once cause one question and one download. */
const inTurn = createQueue();

export function openDownloads(app: App): Downloads {
  const root = app.config.downloads;
  const placesOf = ({ runtime, files }: Needs): Downloaded => ({
    runtimeFolder: runtime ? runtimeFolder(root, runtime) : '',
    files: files.map((file) => hubFilePath(root, file)),
  });
  const missingFrom = ({ purpose, runtime, files }: Needs): Needs => ({
    purpose,
    runtime: runtime && !existsSync(runtimeFolder(root, runtime)) ? runtime : undefined,
    files: files.filter((file) => !existsSync(hubFilePath(root, file))),
  });
  function has(needs: Needs): boolean {
    const { runtime, files } = missingFrom(needs);
    return !runtime && files.length === 0;
  }

  return {
    has,
    async ensure(needs) {
      if (has(needs)) return placesOf(needs);
      const { askAndDownload } = await import('./download-dialogue.ts');
      await inTurn(async () => has(needs) || askAndDownload(app, missingFrom(needs)));
      return placesOf(needs);
    },
  };
}
