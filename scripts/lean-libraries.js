// esbuild plugins that take start-up costs out of three pinned libraries. The end-to-end tests run the result.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

const ours = (path) => JSON.stringify(fileURLToPath(new URL(`../src/${path}`, import.meta.url)));

const editing = (name, filter, edit) => ({
  name,
  setup: (build) => build.onLoad({ filter }, async ({ path }) => ({ contents: edit(await readFile(path, 'utf8')) })),
});

function replaced(source, pattern, replacement) {
  if (!pattern.test(source)) throw new Error(`A library no longer has ${pattern}. Update scripts/lean-libraries.js.`);
  return source.replace(pattern, replacement);
}

/** Reading these globals loads all of Node's `fetch`. Our bodies are always JSON, so none is a form or a stream. */
const LEAN_GLOBALS = `import { LeanHeaders as Headers } from ${ours('net/lean-headers.ts')}; class FormData {}\n`;
const BODY_KINDS = /globalThis\.(ReadableStream|Blob) &&/g;
/** The client builds every part of the API. Without those lines, the parts that we never call are shaken out. */
const UNUSED_PARTS = /^\s*(this\.\w+ = new API\.|Anthropic\.)(Beta|Files|Organization|Skills|UserProfiles)\b.*;$/gm;

export const leanAnthropic = editing(
  'lean-anthropic',
  /@anthropic-ai[\\/]sdk[\\/](client|(core|internal)[\\/].*)\.mjs$/,
  (source) => LEAN_GLOBALS + source.replace(BODY_KINDS, 'false &&').replace(UNUSED_PARTS, ''),
);

export const leanTemporal = editing(
  'lean-temporal',
  /temporal-polyfill[\\/]chunks[\\/]internal\.js$/,
  (source) =>
    `import { processZoneFormat } from ${ours('config/process-zone.ts')};\n` +
    replaced(source, /normId => (?=new RawDateTimeFormat\()/, 'normId => processZoneFormat(normId) ?? '),
);

/** libsql takes longer to work out the platform than to load. The usual binary is tried first, then libsql's own way. */
const USUAL_BINARY = (version) => `
  let binary;
  try {
    const name = \`@libsql/\${process.platform}-\${process.arch}\${{ linux: '-gnu', win32: '-msvc' }[process.platform] ?? ''}\`;
    if (require(name.concat('/package.json')).version === '${version}') binary = require(name);
  } catch {}
  if (!binary) return (module.exports = require('installed-libsql'));
  const requireNative = () => binary;\n`;

export const leanSqlite = (version) => ({
  name: 'lean-sqlite',
  setup(build) {
    build.onResolve({ filter: /^libsql$/ }, () => ({ path: createRequire(import.meta.url).resolve('libsql') }));
    build.onResolve({ filter: /^installed-libsql$/ }, () => ({ path: 'libsql', external: true }));
    editing('', /libsql[\\/]index\.js$/, (source) =>
      replaced(source, /^const \{ load,.*?^\}\n/ms, () => USUAL_BINARY(version)),
    ).setup(build);
  },
});
