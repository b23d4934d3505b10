#!/usr/bin/env node
// Loads the chunks in dist/cli through V8's code cache, which saves compiling them at every start.
const fs = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { Script } = require('node:vm');

const folder = path.join(__dirname, '../dist/cli');
const loaded = new Map();

function load(name) {
  if (!name.startsWith('./')) return require(name);
  if (!loaded.has(name)) {
    const filename = path.join(folder, name);
    const source = `(function (module, exports, require, __moduleUrl) {${fs.readFileSync(filename, 'utf8')}\n})`;
    const script = new Script(source, { filename });
    const chunk = { exports: {} };
    loaded.set(name, chunk);
    script.runInThisContext()(chunk, chunk.exports, load, pathToFileURL(filename).href);
  }
  return loaded.get(name).exports;
}

load('./cli.js');
