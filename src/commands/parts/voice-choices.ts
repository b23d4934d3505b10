/** Who listens, who speaks, and in what language. */
import * as formats from '../../config/formats.ts';
import { UsageError } from '../../core/errors.ts';
import { type Locale, localeOf } from '../../voice/text/locale.ts';
import type { App } from './app.ts';

export interface VoiceOptions {
  input?: string;
  output?: string;
  listen?: string;
  speak?: string;
  mic?: string;
  speaker?: string;
  listDevices?: boolean;
  pushToTalk?: boolean;
  /** False under `--no-barge-in`. */
  bargeIn?: boolean;
}

export interface Choice {
  engine: string;
  /** A model or a voice. */
  id?: string;
  /** The user named it, so nothing else may stand in. */
  isNamed: boolean;
}

export const SERVICES = {
  deepgram: ['DEEPGRAM_API_KEY', 'DEEPGRAM_BASE_URL'],
  elevenlabs: ['ELEVENLABS_API_KEY', 'ELEVENLABS_BASE_URL'],
} as const;

/** The service comes first, and is chosen when it has a key. Otherwise the second is. */
const ENGINES = { listen: ['deepgram', 'whisper'], speak: ['elevenlabs', 'piper', 'system'] } as const;

export function chosen({ config }: App, job: 'listen' | 'speak', given?: string): Choice {
  const engines = ENGINES[job];
  const format: formats.Format<Choice> = {
    expected: `${engines.slice(0, -1).join(', ')} or ${engines.at(-1)}, with an optional :ID`,
    parse(text) {
      const [, name = '', id] = /^(\w+)(?::(.+))?$/.exec(text) ?? [];
      const engine = engines.find((known) => known === name.toLowerCase());
      return engine && { engine, id, isNamed: true };
    },
  };
  const choice = given === undefined ? config.read(`VUELTA_${job.toUpperCase()}`, format) : format.parse(given);
  if (given !== undefined && !choice) throw new UsageError(`--${job} must be ${format.expected}, not "${given}".`);
  const [service, keyless] = engines;
  return choice ?? { engine: config.read(SERVICES[service][0], formats.key) ? service : keyless, isNamed: false };
}

export function endpointOf({ config }: App, service: keyof typeof SERVICES): { apiKey: string; baseUrl?: string } {
  const [keyName, urlName] = SERVICES[service];
  const { apiKey, baseUrl } = config.endpoint(keyName, urlName);
  if (!apiKey) throw new UsageError(`There is no key for ${service}. Run: vuelta keys set ${keyName}`);
  return { apiKey, baseUrl };
}

export function spokenLocale({ options, notify }: App, language: string): Locale {
  const locale = localeOf(language);
  if (locale) return locale;
  if (options.lang)
    throw new UsageError(`Speech is in Spanish or English, not "${language}". Use --lang es or --lang en.`);
  notify(`Speech is in Spanish or English, so English stands in for "${language}". For Spanish, add --lang es.`);
  return { language: 'en' };
}
