/** The only module that reads the environment: the real one, then `.env`, then what `vuelta keys set` stored. */
import { statSync } from 'node:fs';
import { messageOf, UsageError } from '../core/errors.ts';
import { readTextFile } from '../files/read-text.ts';
import { dataFolder, downloadsFolder, type Environment } from './folders.ts';
import * as formats from './formats.ts';
import { processZone } from './process-zone.ts';
import { readStoredKeys, storeKey } from './stored-keys.ts';

/** These decide where code and weights come from, which a cloned folder's `.env` must not do. */
const NEVER_FROM_DOTENV = /^(VUELTA_HOME|VUELTA_DOWNLOADS|HF_ENDPOINT)$/;
const SECRET_NAME = /^((ANTHROPIC|GEMINI|OPENAI|DEEPGRAM|ELEVENLABS|CHROMA)_API_KEY|HF_TOKEN)$/;
/** Local servers take placeholders such as "ollama", and hiding every such word would garble ordinary text. */
const SHORTEST_KEY = 8;

export interface Endpoint {
  apiKey: string | undefined;
  baseUrl: string | undefined;
}

export class Config {
  readonly home: string;
  readonly downloads: string;
  /** The real environment alone, for child processes and for proxies. */
  readonly environment: Environment;
  readonly #dotenv: Environment;
  readonly #stored: Record<string, string>;
  readonly #warn: (message: string) => void;
  readonly #secrets = new Set<string>();
  readonly #clockOffset: number;
  #timezone: string | undefined;

  constructor(environment: Environment, dotenv: Environment, warn: (message: string) => void, hasStoredKeys = true) {
    this.environment = environment;
    this.home = dataFolder(environment);
    this.downloads = downloadsFolder(environment);
    this.#dotenv = dotenv;
    this.#stored = hasStoredKeys ? readStoredKeys(this.home) : {};
    this.#warn = warn;

    for (const name of Object.keys(dotenv).filter((name) => NEVER_FROM_DOTENV.test(name))) {
      this.#ignore(name, 'it can only be set in the real environment');
    }
    for (const [name, value] of [environment, dotenv, this.#stored].flatMap(Object.entries)) {
      if (SECRET_NAME.test(name)) this.#hide(value, SHORTEST_KEY);
    }
    const start = this.read('VUELTA_NOW', formats.instant);
    this.#clockOffset = start === undefined ? 0 : start - Date.now();
  }

  /** A bad value is an error that names the variable. In a `.env`, which may be another project's, it is a warning. */
  read<Value>(name: string, format: formats.Format<Value>): Value | undefined {
    const source = this.#sourceOf(name);
    const text = source?.[name]?.trim();
    if (!text) return undefined;
    const value = format.parse(text);
    if (value !== undefined) return value;

    const problem = `must be ${format.expected}${format === formats.key ? '' : `, not "${text}"`}`;
    if (source !== this.#dotenv) throw new UsageError(`${name} ${problem}.`);
    this.#ignore(name, `it ${problem}`);
    return this.read(name, format);
  }

  /** A key and the address it is sent to. A `.env` never redirects a key that came from somewhere else. */
  endpoint(keyName: string, urlName: string): Endpoint {
    const apiKey = this.read(keyName, formats.key);
    if (apiKey && this.#sourceOf(urlName) === this.#dotenv && this.#sourceOf(keyName) !== this.#dotenv) {
      this.#ignore(urlName, `${keyName} comes from elsewhere, and a folder may not redirect your key`);
    }
    return { apiKey, baseUrl: this.read(urlName, formats.address) };
  }

  /** A tool's credential. From here on, `redact` removes its value. */
  credential(name: string): string | undefined {
    const value = this.read(name, formats.text);
    this.#hide(value, 4);
    return value;
  }

  /** A secret that arrived some other way, as in an MCP server's headers. */
  hide(value: string): void {
    this.#hide(value, SHORTEST_KEY);
  }

  store(name: string, value: string): void {
    storeKey(this.home, name, value);
    this.#stored[name] = value;
    if (SECRET_NAME.test(name)) this.#hide(value, SHORTEST_KEY);
  }

  readonly redact = (text: string): string => {
    const longestFirst = [...this.#secrets].sort((a, b) => b.length - a.length);
    return longestFirst.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text);
  };

  readonly now = (): Date => new Date(Date.now() + this.#clockOffset);

  /** Found on first use, since that can mean loading the locale data. */
  get timezone(): string {
    // A TZ that names a file, as `:/etc/localtime` does, is the system's own zone.
    const namesFile = /^:?\/etc\//.test(this.environment.TZ ?? '');
    this.#timezone ??= (namesFile ? undefined : this.read('TZ', formats.timezone)) ?? systemTimezone();
    return this.#timezone;
  }

  get localeLanguage(): string {
    const { LC_ALL, LC_MESSAGES, LANG } = this.environment;
    const locale = process.platform === 'win32' ? Intl.DateTimeFormat().resolvedOptions().locale : undefined;
    return formats.language.parse(LC_ALL || LC_MESSAGES || LANG || locale || '') ?? 'en';
  }

  #sourceOf(name: string): Environment | undefined {
    const sources = [this.environment, this.#dotenv, this.#stored];
    return sources.find((source) => Object.hasOwn(source, name) && source[name]?.trim());
  }

  #ignore(name: string, reason: string): void {
    delete this.#dotenv[name];
    this.#warn(`Ignoring ${name} in .env: ${reason}.`);
  }

  #hide(value: string | undefined, shortest: number): void {
    const secret = value?.trim();
    if (!secret || secret.length < shortest) return;
    // Also as it would appear inside JSON and inside an address.
    const forms = [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed())];
    for (const form of forms) this.#secrets.add(form);
  }
}

function systemTimezone(): string {
  const timeZone = processZone() ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  return timeZone && timeZone !== 'Etc/Unknown' ? timeZone : 'UTC';
}

async function readDotenv(warn: (message: string) => void): Promise<Environment> {
  try {
    // A folder named .env is usually a Python environment.
    if (!statSync('.env', { throwIfNoEntry: false })?.isFile()) return {};
    const { default: dotenv } = await import('dotenv');
    return dotenv.parse(readTextFile('.env', 1));
  } catch (error) {
    warn(`Ignoring .env. ${messageOf(error)}`);
    return {};
  }
}

export async function loadConfig(warn: (message: string) => void): Promise<Config> {
  return new Config(process.env, await readDotenv(warn), warn);
}

/** For the library, which reads no `.env`, and the stored keys only when asked. `overrides` lie over the environment. */
export const libraryConfig = (overrides: Environment, hasStoredKeys: boolean): Config =>
  new Config({ ...process.env, ...overrides }, {}, () => {}, hasStoredKeys);

/** Whether a stream may be coloured. */
export function allowsColour(stream: { isTTY?: boolean }): boolean {
  return Boolean(stream.isTTY) && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}
