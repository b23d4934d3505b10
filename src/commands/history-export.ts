import { jsonLinesOf } from '../files/recording.ts';
import type { App } from './parts/app.ts';
import { pageFor, storedRecording } from './parts/recordings.ts';

export async function exportHistory(app: App<{ format: 'jsonl' | 'html' }>, id?: string): Promise<void> {
  const recording = await storedRecording(app, id);
  if (app.options.format === 'html') return app.terminal.write(await pageFor(recording));
  for (const line of jsonLinesOf(recording)) app.terminal.printJson(line);
}
