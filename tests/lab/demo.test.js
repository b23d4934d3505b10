import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jsonLines, newUser } from '../support/cli.js';
import { startLoopback } from '../vendors/loopback.js';
import { NOW } from './support.js';

describe('vuelta demo', () => {
  test('computes both chains from real results, says that it is scripted, and stores nothing', async () => {
    const user = newUser({ VUELTA_NOW: '2028-02-20T23:30:00Z', TZ: 'America/Bogota' });
    const { status, stdout, stderr } = await user.run(['demo', '--lang', 'es']);
    expect(status).toBe(0);
    expect(stderr).toMatch(/script:demo.*scripted model.*fictional town/s);
    expect(stdout).toContain('«Ir al médico» queda para el **2028-05-30** a las 18:30');
    expect(stdout).toMatch(/Renovación de licencia de conducir.*Avenida de la Rotonda/s);
    expect(existsSync(user.home)).toBe(false);
  });

  test('uses no network and no vendor, even when there are keys', async () => {
    const server = await startLoopback((_request, response) => response.end());
    const keys = { ANTHROPIC_API_KEY: 'dummy-key-1', GEMINI_API_KEY: 'dummy-key-2', OPENAI_API_KEY: 'dummy-key-3' };
    const addresses = ['ANTHROPIC_BASE_URL', 'GOOGLE_GEMINI_BASE_URL', 'OPENAI_BASE_URL', 'CHROMA_URL', 'HF_ENDPOINT'];
    const env = { ...keys, ...Object.fromEntries(addresses.map((name) => [name, server.url])) };
    const { stdout } = await newUser({ ...env, VUELTA_MODEL: 'anthropic', VUELTA_EMBEDDER: 'openai' }).run([
      'demo',
      '--json',
    ]);
    expect(
      jsonLines(stdout)
        .filter(({ type }) => type === 'tool_result')
        .map(({ is_error }) => is_error),
    ).toEqual(Array(7).fill(false));
    expect(server.connections()).toBe(0);
  });

  test('traces what was sent, the stop reason, each call, who took it, time and tokens', async () => {
    const { stderr } = await newUser({ VUELTA_NOW: NOW }).run(['demo', '--trace']);
    expect(stderr).toMatch(/── step 1 ─+\nsent +the system prompt and \d+ tool schemas\n +user: Set a reminder/);
    expect(stderr).toMatch(/stop reason +tool_use · \d+ ms · 0 tokens in, 0 out/);
    expect(stderr).toMatch(
      /tool_use +add_duration_to_datetime · call_2\n +\{"datetime":"2027-03-10T10:00:.*"duration":100/,
    );
    expect(stderr).toMatch(
      /tool_result +add_duration_to_datetime · via the switch · \d+ ms\n +\{"datetime":"2027-06-18/,
    );
    expect(stderr).toContain('4 earlier messages, and tool_result for call_2');
    expect(stderr).toContain('3 calls at once');
    expect(stderr).toContain('end_turn after 4 steps');
  });

  test('exports a conversation that replays cleanly in another year and zone, and that plays as a script', async () => {
    const user = newUser({ VUELTA_NOW: NOW });
    await user.run(['demo', '--export', 'demo.jsonl']);
    const [header] = jsonLines(readFileSync(join(user.cwd, 'demo.jsonl'), 'utf8'));
    expect(header).toMatchObject({ format: 'vuelta-conversation', version: 1, model: 'script:demo' });

    const env = { VUELTA_NOW: '2035-01-01T00:00:00Z', TZ: 'Asia/Tokyo' };
    expect(await user.json(['replay', 'demo.jsonl', '--json'], { env })).toMatchObject({ total: 7, same: 7 });
    expect(existsSync(user.home)).toBe(false);

    const played = await user.run(['ask', '-m', 'script:demo.jsonl', 'where and how do I renew my driving licence?']);
    expect(played.stderr).toMatch(/is a scripted model.*→ list_services/s);
    expect(played.status).toBe(0);
  });

  test('refuses an export that it could not write before it starts', async () => {
    const { status, stdout, stderr } = await newUser().run(['demo', '--export', 'nowhere/demo.html']);
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
    expect(stderr).toContain('its folder does not exist');
  });
});
