// An esbuild plugin that takes two start-up costs out of the Anthropic SDK. The end-to-end tests run the result.
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';

const HEADERS = fileURLToPath(new URL('../src/net/lean-headers.ts', import.meta.url));
const FILES = /@anthropic-ai[\\/]sdk[\\/](client|(core|internal)[\\/].*)\.mjs$/;

/** Reading these globals loads all of Node's `fetch`. Our bodies are always JSON, so none is a form or a stream. */
const LEAN_GLOBALS = `import { LeanHeaders as Headers } from ${JSON.stringify(HEADERS)}; class FormData {}\n`;
const BODY_KINDS = /globalThis\.(ReadableStream|Blob) &&/g;

/** The client builds every part of the API. Without those lines, the parts that we never call are shaken out. */
const UNUSED_PARTS = /^\s*(this\.\w+ = new API\.|Anthropic\.)(Beta|Files|Organization|Skills|UserProfiles)\b.*;$/gm;

export const leanSdk = {
  name: 'lean-sdk',
  setup(build) {
    build.onLoad({ filter: FILES }, async ({ path }) => {
      const source = await readFile(path, 'utf8');
      return { contents: LEAN_GLOBALS + source.replace(BODY_KINDS, 'false &&').replace(UNUSED_PARTS, '') };
    });
  },
};
