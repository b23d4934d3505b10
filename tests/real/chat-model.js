/** The real chat model that setup/models.sh makes, and a task whose answer only a tool knows. */
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { jsonLines } from '../support/cli.js';
import { CACHE } from './support.js';

const inCache = (path) => (existsSync(join(CACHE, path)) ? join(CACHE, path) : undefined);
export const WEIGHTS = inCache('models/SmolLM3-3B-Q4_0.gguf');
export const TEMPLATE = inCache('models/tool-calls.jinja');
export const LLAMA_SERVER = inCache('llama.cpp/bin/llama-server');

/** For a machine whose cores are shared. */
export const THREADS = process.env.VUELTA_THREADS;

export const QUESTION = 'Use the tool to get the code of locker 7.';

const LOCKER_TOOL = `export default {
  name: 'get_locker_code',
  description: 'Gives the code that opens a locker.',
  input_schema: { type: 'object', properties: { locker: { type: 'integer' } }, required: ['locker'] },
  run: ({ locker }) => ({ locker, code: 'K4821' }),
};`;

/** The options that offer the locker tool alone. Every token of a prompt takes time to read. */
export function withLockerTool({ cwd }) {
  writeFileSync(join(cwd, 'locker.mjs'), LOCKER_TOOL);
  return ['--load', 'locker.mjs', '--tools', 'get_locker_code', '--system', 'Be brief.', '--max-steps', '3', '--json'];
}

/** The protocol, not the wit: a call was parsed and run, and the model replied again after its result. */
export function expectCallAndReply({ stdout, stderr }) {
  const events = jsonLines(stdout);
  const [call, result, done] = ['tool_use', 'tool_result', 'done'].map((wanted) =>
    events.find(({ type }) => type === wanted),
  );
  expect(call, stdout + stderr).toMatchObject({ name: 'get_locker_code', input: { locker: expect.any(Number) } });
  expect(result).toMatchObject({ id: call.id, is_error: false, content: expect.stringContaining('K4821') });
  expect(done.reason, stdout).toMatch(/^(end_turn|max_steps|max_tokens)$/);
  expect(done.steps).toBeGreaterThan(1);
  expect(done.usage.output_tokens).toBeGreaterThan(0);
  return { events, usage: done.usage };
}
