/** The two models that need no key: a person at the keyboard, and a file of replies. */
import { basename } from 'node:path';
import { UsageError } from '../../core/errors.ts';
import type { Model } from '../../core/model.ts';
import type { App } from './app.ts';

export async function openHumanModel({ terminal }: App): Promise<Model> {
  return (await import('../../lab/human-model.ts')).humanModel(terminal);
}

export async function openScriptModel(app: App, file: string): Promise<Model> {
  if (!file) throw new UsageError('A scripted model needs its file. Name it like this: --model script:replies.jsonl');
  const { readScript } = await import('../../models/script-file.ts');
  const { scriptModel } = await import('../../models/script.ts');
  const model = scriptModel(basename(file), await readScript(file));
  app.notify(`${model.name} is a scripted model: its replies come from that file.`);
  return model;
}
