// Keeps V8's compiled code between runs. It only saves time: a cache that is missing, stale, damaged or
// cannot be written is passed over.
const fs = require('node:fs');
const { dirname, join } = require('node:path');
const { Script } = require('node:vm');
const { crc32 } = require('node:zlib');

/** A file is a checksum, the length of an index, the index (chunk → checksum of its source, start, end) and the code. */
function read(path) {
  const file = fs.readFileSync(path);
  // V8 does not check the bytes it is given, and damaged ones would crash it.
  if (file.readUInt32LE(0) !== crc32(file.subarray(4))) throw new Error('damaged');
  const codeStart = 8 + file.readUInt32LE(4);
  const index = JSON.parse(file.toString('utf8', 8, codeStart));
  return new Map(
    index.map(([name, sum, start, end]) => [name, { sum, code: file.subarray(codeStart + start, codeStart + end) }]),
  );
}

function write(path, entries) {
  const rows = [];
  for (const [name, { sum, code }] of entries) {
    const start = rows.at(-1)?.[3] ?? 0;
    rows.push([name, sum, start, start + code.length]);
  }
  const index = Buffer.from(JSON.stringify(rows));
  const file = Buffer.concat([Buffer.alloc(8), index, ...[...entries.values()].map(({ code }) => code)]);
  file.writeUInt32LE(index.length, 4);
  file.writeUInt32LE(crc32(file.subarray(4)), 0);

  const draft = `${path}.${process.pid}`;
  fs.mkdirSync(dirname(path), { recursive: true });
  try {
    fs.writeFileSync(draft, file);
    fs.renameSync(draft, path);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Beside the code where that is writable, and otherwise in the user's cache folder, with one folder for each build. */
function cacheFolder(dist) {
  if (attempt(() => fs.accessSync(dist, fs.constants.W_OK) ?? true)) return join(dist, 'code-cache');
  const base = process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || join(require('node:os').homedir(), '.cache');
  return join(base, 'vuelta', fs.readFileSync(join(dist, 'stamp'), 'utf8'));
}

/** Returns a function that compiles a chunk. The cache is written at exit, when it holds the functions that really ran. */
exports.openCodeCache = (dist, args) => {
  // Conversations get a file of their own, so that they neither read nor miss what the other commands need.
  const group = args.includes('--help')
    ? 'help'
    : args[0] === 'ask' || !/^[a-z]+$/.test(args[0] ?? '')
      ? 'turns'
      : 'other';
  const path = attempt(() => join(cacheFolder(dist), `${process.version}-${process.arch}-${group}`));
  const entries = attempt(() => read(path)) ?? new Map();
  const compiled = new Map();
  let isComplete = true;

  process.on('exit', () => {
    if (isComplete) return;
    attempt(() => {
      for (const [name, { sum, script }] of compiled) entries.set(name, { sum, code: script.createCachedData() });
      write(path, entries);
    });
  });

  return (name, filename, source) => {
    // V8 compares only the length of the source.
    const sum = crc32(source);
    const cachedData = entries.get(name)?.sum === sum ? entries.get(name).code : undefined;
    const script = new Script(source, { filename, cachedData });
    if (!cachedData || script.cachedDataRejected) isComplete = false;
    compiled.set(name, { sum, script });
    return script;
  };
};
