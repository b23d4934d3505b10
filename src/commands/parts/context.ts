import * as formats from '../../config/formats.ts';
import { lazily } from '../../core/async.ts';
import type { ToolContext } from '../../core/context.ts';
import { UsageError } from '../../core/errors.ts';
import type { ReminderStore } from '../../core/reminders.ts';
import type { App } from './app.ts';
import { openCatalog } from './catalog.ts';
import type { Toolbox } from './toolbox.ts';

const DEFAULT_TOOL_TIMEOUT_SECONDS = 30;

export const toolTimeoutMs = (config: App['config']): number =>
  (config.read('TOOL_TIMEOUT', formats.seconds) ?? DEFAULT_TOOL_TIMEOUT_SECONDS) * 1000;

export function languageOf({ options, config }: App, agentLanguage?: string): string {
  const chosen = options.lang && formats.language.parse(options.lang);
  if (options.lang && !chosen)
    throw new UsageError(`--lang must be ${formats.language.expected}, not "${options.lang}".`);
  return chosen || (config.read('VUELTA_LANG', formats.language) ?? agentLanguage ?? config.localeLanguage);
}

export async function openReminders(app: App): Promise<ReminderStore> {
  const { StoredReminders } = await import('../../storage/reminder-store.ts');
  return new StoredReminders(await app.database());
}

/** Returns a function that gives the context for one turn. What tools open is shared between turns. */
export function contextFactory(
  app: App,
  toolbox: Pick<Toolbox, 'agent' | 'registry' | 'offered' | 'confirm'>,
): (signal: AbortSignal) => ToolContext {
  const { config } = app;
  const shared = {
    registry: toolbox.registry,
    confirm: toolbox.confirm,
    timeoutMs: toolTimeoutMs(config),
    now: config.now,
    language: languageOf(app, toolbox.agent.language),
    origins: {
      weather: config.read('VUELTA_WEATHER_URL', formats.address),
      geocoding: config.read('VUELTA_GEOCODING_URL', formats.address),
      viacep: config.read('VUELTA_VIACEP_URL', formats.address),
    },
    notify: app.notify,
    credential: (name: string) => config.credential(name),
    redact: config.redact,
    reminders: lazily(() => openReminders(app)),
    catalog: lazily(() => openCatalog(app)),
    probes: async () => (await import('./health.ts')).allProbes(app, { withDevices: false }),
  };
  return (signal) => ({ ...shared, tools: toolbox.offered(), timezone: config.timezone, signal });
}
