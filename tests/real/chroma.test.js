/** The built command against a real Chroma server. The embedder is the emulated one, so that vectors come quickly. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ChromaClient } from 'chromadb';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeFiles } from '../catalog/support.js';
import { newUser, tempFolder } from '../support/cli.js';
import { startEmbedders } from '../vendors/embedders.js';
import { sendJson, startLoopback } from '../vendors/loopback.js';
import { CACHE, needs } from './support.js';

const SERVER = join(CACHE, 'chroma/node_modules/chromadb/dist/cli.mjs');
const THINGS = ['muebles', 'terraza', 'pozo', 'feria', 'colmena', 'toldo', 'grúa', 'quiosco', 'huerto', 'rampa'];
const DEEDS = ['Permiso', 'Recogida', 'Inspección', 'Subasta', 'Registro'];

const town = (count) =>
  Array.from({ length: count }, (_, n) => ({
    id: `s${n}`,
    nombre: `${DEEDS[n % 5]} de ${THINGS[Math.floor(n / 5) % 10]} ${n}`,
    institucion: ['Hacienda', 'Limpieza', 'Parques'][n % 3],
  }));

async function startChroma() {
  const free = await startLoopback(() => {});
  const { port } = new URL(free.url);
  free.close();
  const args = [SERVER, 'run', '--path', tempFolder(), '--host', '127.0.0.1', '--port', port];
  const child = spawn(process.execPath, args, { stdio: 'ignore', env: {} });
  const ended = once(child, 'exit');
  const stop = () => child.kill('SIGKILL') && ended;
  onTestFinished(stop);
  const client = new ChromaClient({ host: '127.0.0.1', port: Number(port) });
  await vi.waitFor(() => client.heartbeat(), { timeout: 60_000, interval: 100 });
  return {
    url: free.url,
    client,
    stop,
    count: async () => (await client.getCollection({ name: 'servicios' })).count(),
  };
}

async function setUp(context, services) {
  needs(context, { 'a Chroma server (tests/real/setup/chroma.sh)': existsSync(SERVER) });
  const [chroma, vendor] = [await startChroma(), await startEmbedders({ themes: [['muebles', 'sofá']] })];
  const user = newUser({ ...vendor.env, CHROMA_URL: chroma.url, VUELTA_EMBEDDER: 'gemini', ENABLE_CACHING: 'false' });
  writeFiles({ 'town.json': services }, user.cwd);
  const importTown = (more = [], env = {}) => user.json(['catalog', 'import', 'town.json', '--json', ...more], { env });
  return { chroma, vendor, user, importTown };
}

test('Chroma gives the same results as the embedded store, filters included, and prints nothing of its own', async (context) => {
  const { chroma, user, importTown } = await setUp(context, town(150));
  expect(await importTown()).toMatchObject({ sent_to_chroma: 150 });
  const collection = await chroma.client.getCollection({ name: 'servicios' });
  expect(collection.metadata).toMatchObject({ embedder: 'gemini:gemini-embedding-001', dimensions: 256 });
  expect(collection.configuration.hnsw.space).toBe('cosine');

  const calls = [
    ['list_services', 'keyword=sofá'],
    ['list_services', 'keyword=sofá', 'institucion=Parques'],
    ['list_services', 'keyword=Recogida de pozo 11'],
    ['ask_knowledge_base', 'question=subasta de un sofá'],
  ];
  for (const call of calls) {
    const { stdout, stderr } = await user.run(['tool', ...call]);
    expect(stderr).toBe('');
    expect(JSON.parse(stdout).count).toBeGreaterThan(2);
    expect(JSON.parse(stdout)).toEqual(await user.json(['tool', ...call], { env: { CHROMA_URL: undefined } }));
  }
  expect((await user.json(['tool', ...calls[2]])).results[0].service_id).toBe('s11');
});

test("one record more than the server's batch limit is sent in batches, and a second import sends only changes", async (context) => {
  const LIMIT = 166;
  const { chroma, user, importTown } = await setUp(context, town(LIMIT + 1));
  const batches = [];
  // Other installs have a smaller limit than this server, so a relay reports one.
  const relay = await startLoopback(async ({ url, method }, response, body) => {
    if (url.endsWith('/upsert')) batches.push(JSON.parse(body).ids.length);
    const answer = await fetch(chroma.url + url, {
      method,
      body: body || undefined,
      headers: { 'content-type': 'application/json' },
    });
    const json = await answer.json();
    sendJson(response, answer.status, url.endsWith('/pre-flight-checks') ? { ...json, max_batch_size: LIMIT } : json);
  });
  await importTown([], { CHROMA_URL: relay.url });
  expect(batches).toEqual([LIMIT, 1]);

  writeFiles({ 'town.json': [...town(100), { nombre: 'Vado' }] }, user.cwd);
  expect(await importTown()).toMatchObject({ embedded: 1, sent_to_chroma: 1 });
  expect(await chroma.count()).toBe(101);
  await user.run(['catalog', 'remove', 'town']);
  expect(await chroma.count()).toBe(0);
});

test('a collection takes another embedder only when no other catalogue is in it, and never when it is foreign', async (context) => {
  const { chroma, user, importTown } = await setUp(context, town(5));
  await importTown();
  expect(await importTown(['--embedder', 'openai'])).toMatchObject({ sent_to_chroma: 5 });
  await expect(importTown(['--name', 'second'])).rejects.toThrow(
    /exited with 2: .*holds vectors of openai:.*CHROMA_COLLECTION_NAME/,
  );

  await chroma.client.createCollection({ name: 'foreign', embeddingFunction: null });
  await expect(importTown([], { CHROMA_COLLECTION_NAME: 'foreign' })).rejects.toThrow(
    'measures by l2 and not by cosine',
  );
  expect(await user.json(['catalog', '--json'])).toMatchObject([
    { name: 'town', embedder: expect.stringMatching(/^openai/) },
    {},
  ]);
});

test('a search fills a new server, and falls back to keywords once the server is gone', async (context) => {
  const { chroma, user, importTown } = await setUp(context, town(20));
  await importTown([], { CHROMA_URL: undefined });
  expect((await user.json(['catalog', 'search', 'sofá', '--json'])).results[0].name).toMatch('muebles');
  expect(await chroma.count()).toBe(20);
  const health = async () =>
    (await user.json(['tool', 'health_check'])).components.find(({ component }) => component === 'chroma');
  expect(await health()).toMatchObject({ status: 'ok', detail: expect.stringContaining('20 vectors') });

  await chroma.stop();
  const { status, stdout, stderr } = await user.run(['catalog', 'search', 'terraza']);
  expect({ status, stdout, stderr }).toEqual({
    status: 0,
    stdout: expect.stringContaining('terraza'),
    stderr: expect.stringContaining('keywords alone'),
  });
  expect((await health()).status).toBe('failed');
  await expect(importTown()).rejects.toThrow('cannot be reached');
});
