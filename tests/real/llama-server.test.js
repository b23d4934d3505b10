/** llama.cpp's own server, with real weights behind it, through both of the wire formats that it speaks. */
import { spawn } from 'node:child_process';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { jsonLines, newUser } from '../support/cli.js';
import { until } from '../support/until.js';
import {
  expectCallAndReply,
  LLAMA_SERVER,
  QUESTION,
  TEMPLATE,
  THREADS,
  WEIGHTS,
  withLockerTool,
} from './chat-model.js';
import { needs } from './support.js';

const KEY = 'dummy-key-0123456789';
const FLAGS =
  '--host 127.0.0.1 --port 0 --offline --jinja --reasoning off --temp 0 --ctx-size 2048 --parallel 1 -n 48 --no-warmup';
const isSetUp = LLAMA_SERVER && WEIGHTS && TEMPLATE;
let server;
let url;

beforeAll(async () => {
  if (!isSetUp) return;
  const files = ['--model', WEIGHTS, '--chat-template-file', TEMPLATE];
  const flags = [...FLAGS.split(' '), ...files, '--api-key', KEY, ...(THREADS ? ['--threads', THREADS] : [])];
  server = spawn(LLAMA_SERVER, flags, { env: {}, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  server.stderr.on('data', (text) => (log += text));
  const address = () => /listening on (http:\/\/[\d.:]+)\s/.exec(log)?.[1];
  url = await until(address, () => log.slice(-2000), 300_000);
});
afterAll(() => server?.kill('SIGKILL'));
beforeEach((context) => needs(context, { 'llama-server and a chat model (tests/real/setup/models.sh)': isSetUp }));

const serverUser = (key = KEY) =>
  newUser({
    VUELTA_STALL_TIMEOUT: '600',
    OPENAI_API_KEY: key,
    OPENAI_BASE_URL: `${url}/v1`,
    ANTHROPIC_API_KEY: key,
    ANTHROPIC_BASE_URL: url,
  });

/** The events up to the first word. conda-forge's build has no vector instructions, and writes about a token a second. */
async function untilFirstWord(user, args, input = '') {
  const child = user.start([...args, ...withLockerTool(user)]);
  child.stdin.end(input);
  const hasBegun = () => /"type":"(text|tool_use)"/.test(child.output.stdout) || child.exitCode !== null;
  await until(hasBegun, () => child.output.stdout, 600_000);
  child.kill('SIGINT');
  return jsonLines((await child.finished).stdout);
}

test('a call is parsed, run and accepted through anthropic', async () => {
  const user = serverUser();
  expectCallAndReply(await user.run(['ask', QUESTION, '--model', 'anthropic', ...withLockerTool(user)]));
});

test('a call is parsed, run and accepted through openai, and anthropic takes that history over', async () => {
  const user = serverUser();
  expectCallAndReply(await user.run(['ask', QUESTION, '--model', 'openai', ...withLockerTool(user)]));
  const events = await untilFirstWord(user, ['ask', 'Thanks.', '--continue', '--model', 'anthropic']);
  expect(events[0].type, JSON.stringify(events)).toMatch(/text|tool_use/);
});

test.each(['openai', 'anthropic'])('through %s its refusal of a long prompt is understood', async (model) => {
  expect(await serverUser().run(['ask', 'uno dos tres '.repeat(1000), '--model', model])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('too long for the window'),
  });
});

test.each(['openai', 'anthropic'])('through %s a wrong key is named', async (model) => {
  expect(await serverUser('wrong-key-123').run(['ask', 'hola', '--model', model])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`rejected the key: check ${model.toUpperCase()}_API_KEY`),
  });
});

test.each([
  [KEY, 'ok'],
  ['wrong-key-123', 'failed'],
])('with the key %s, doctor says %s through both', async (key, status) => {
  const { stdout } = await serverUser(key).run(['doctor']);
  expect(stdout).toMatch(new RegExp(`^model \\(anthropic\\) +${status} .*^model \\(openai\\) +${status} `, 'ms'));
});
