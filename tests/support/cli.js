/** Runs the built command as a user would, in an environment that holds nothing of the machine's own. */
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(ROOT, 'bin/vuelta.cjs');

const CLOSED_PORT = 'http://127.0.0.1:9';
const ADDRESSES = [
  'ANTHROPIC_BASE_URL',
  'OPENAI_BASE_URL',
  'GOOGLE_GEMINI_BASE_URL',
  'DEEPGRAM_BASE_URL',
  'ELEVENLABS_BASE_URL',
  'VUELTA_WEATHER_URL',
  'VUELTA_GEOCODING_URL',
  'VUELTA_VIACEP_URL',
  'HF_ENDPOINT',
];

/** An empty folder that is removed when the test ends. */
export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'vuelta-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

export const jsonLines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/**
 * A user with a data folder and a working folder of their own. `env` adds variables; `undefined` removes one.
 * `start` returns the child with `output` (so far) and `finished`; `run` also closes its input and waits.
 */
export function newUser(env = {}, bin = BIN) {
  const cwd = tempFolder();
  const home = join(cwd, 'data');
  const environment = {
    PATH: process.env.PATH,
    HOME: cwd,
    VUELTA_HOME: home,
    TZ: 'Europe/Madrid',
    LANG: 'C.UTF-8',
    VUELTA_RETRY_DELAY: '0.01',
    ...Object.fromEntries(ADDRESSES.map((name) => [name, CLOSED_PORT])),
    ...env,
  };

  function start(args, options = {}) {
    const child = spawn(process.execPath, [bin, ...args], { cwd, ...options, env: { ...environment, ...options.env } });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name]?.setEncoding('utf8').on('data', (text) => (output[name] += text));
    child.stdin?.on('error', () => {});
    const finished = new Promise((resolve) =>
      child.on('close', (status, signal) => resolve({ ...output, status, signal })),
    );
    onTestFinished(() => void child.kill('SIGKILL'));
    return Object.assign(child, { output, finished });
  }

  function run(args, { input = '', ...options } = {}) {
    const child = start(args, options);
    child.stdin.end(input);
    return child.finished;
  }

  /** Runs a command that must succeed, and parses what it printed. */
  async function json(args, options) {
    const { status, stdout, stderr } = await run(args, options);
    if (status !== 0) throw new Error(`vuelta ${args.join(' ')} exited with ${status}: ${stderr}`);
    return JSON.parse(stdout);
  }

  return { cwd, home, environment, start, run, json };
}
