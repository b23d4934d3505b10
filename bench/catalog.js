// Import time, memory and search time on Zaragoza's catalogue, and on ten copies of it.
// Run `npm run build` first, then: node bench/catalog.js FOLDER (with tramite.csv, tramite-first50.json and queries.jsonl)
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { parse } from 'csv-parse/sync';
import { PEAK, scratch, timeProcess, VUELTA } from './support/processes.js';

const DIMENSIONS = 384;
if (!process.argv[2]) {
  console.error('Usage: node bench/catalog.js FOLDER');
  process.exit(2);
}
const data = (file) => resolve(process.argv[2], file);

/** Each copy has its own ids, and a word of its own in every long cell, so that no work can be shared between them. */
function copies(count) {
  const [header, ...rows] = parse(readFileSync(data('tramite.csv')), { relax_column_count: true });
  const marked = (cell, column, copy) => {
    if (header[column] === 'id') return `${cell}x${copy}`;
    return header[column] === 'title' || / .* .* /.test(cell) ? `${cell} copia${copy}` : cell;
  };
  const more = Array.from({ length: count - 1 }, (_, copy) =>
    rows.map((row) => row.map((cell, column) => marked(cell, column, copy))),
  );
  const lines = [header, ...rows, ...more.flat()].map((row) =>
    row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(),
  );
  writeFileSync(join(scratch, 'copies.csv'), lines.join('\n'));
  return join(scratch, 'copies.csv');
}

/** Answers at once with noise, so that a search pays for its vectors and one loopback request, but for no model. */
const embedder = createServer(async (request, response) => {
  const noise = (text) => [
    ...new Int8Array(createHash('shake128', { outputLength: DIMENSIONS }).update(text).digest()),
  ];
  const { input } = await json(request);
  response.end(JSON.stringify({ data: input.map((text, index) => ({ index, embedding: noise(text) })) }));
}).listen(0, '127.0.0.1');
await once(embedder, 'listening');

// Each query comes five times, so that the cold ones at the start fall outside the 95th percentile.
const queries = readFileSync(data('queries.jsonl'), 'utf8').trim();
const asPassages = queries.replace(/"ids":\[.*\]/g, '"passage":"-"');
writeFileSync(join(scratch, 'services.jsonl'), `${queries}\n`.repeat(5));
writeFileSync(join(scratch, 'passages.jsonl'), `${asPassages}\n`.repeat(3));

async function measure(size) {
  const files = [size === 1 ? data('tramite.csv') : copies(size), data('tramite-first50.json')];
  const env = (VUELTA_EMBEDDER) => ({
    VUELTA_HOME: join(scratch, `home-${size}`),
    OPENAI_BASE_URL: `http://127.0.0.1:${embedder.address().port}`,
    VUELTA_EMBEDDER,
  });
  const importWith = (name) => timeProcess([...PEAK, VUELTA, 'catalog', 'import', ...files], env(name), 'Imported');
  async function p95(name, file) {
    const args = [VUELTA, 'catalog', 'eval', file, '--json'];
    const { stdout } = await promisify(execFile)(process.execPath, args, { env: env(name), cwd: scratch });
    return JSON.parse(stdout).p95_ms;
  }
  const { ms, peakMiB } = await importWith('none');
  await importWith('openai');
  return {
    'import, no embedder (s)': Number((ms / 1000).toFixed(2)),
    'its peak memory (MiB)': Math.round(peakMiB),
    'list_services, keywords, p95 (ms)': await p95('none', 'services.jsonl'),
    'list_services, hybrid, p95 (ms)': await p95('openai', 'services.jsonl'),
    'ask_knowledge_base, hybrid, p95 (ms)': await p95('openai', 'passages.jsonl'),
  };
}

const [single, tenfold] = [await measure(1), await measure(10)];
console.log('| | the catalogue | ten copies |\n|---|---|---|');
for (const name of Object.keys(single)) console.log(`| ${name} | ${single[name]} | ${tenfold[name]} |`);
embedder.close();
