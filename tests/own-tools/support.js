import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { newUser } from '../support/cli.js';

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** A user whose working folder holds these files. */
export function userWith(files, env) {
  const user = newUser(env);
  writeFiles(user.cwd, files);
  return user;
}

/** A tool as source text. `fields` is source text too, and overrides the defaults. */
export const toolText = (name, fields = '') =>
  `{ name: '${name}', description: 'A test tool.', input_schema: { type: 'object' }, run: (input) => input, ${fields} }`;

export const toolModule = (name, fields) => `export default ${toolText(name, fields)};`;
