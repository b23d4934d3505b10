import { UsageError } from '../core/errors.ts';
import { oneLine } from '../core/text.ts';
import { table } from '../terminal/layout.ts';
import type { App } from './parts/app.ts';
import { openToolbox } from './parts/toolbox.ts';

export async function list(app: App): Promise<void> {
  const { all } = await openToolbox(app);
  if (app.options.json) return app.terminal.printJson(all);
  app.terminal.print(table(all.map(({ name, description }) => [name, oneLine(description, 70)])));
}

export async function show(app: App, name: string): Promise<void> {
  const found = (await openToolbox(app)).all.find((tool) => tool.name === name);
  if (!found) throw new UsageError(`There is no tool "${name}". See them all with: vuelta tools`);
  app.terminal.printJson(JSON.stringify(found, null, 2));
}
