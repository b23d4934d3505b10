import { catalogOn } from '../../src/catalog/open-catalog.ts';
import { ToolRegistry } from '../../src/core/registry.ts';
import { runTool } from '../../src/run-tool.ts';
import { CatalogStore } from '../../src/storage/catalog-store.ts';
import { scratchDatabase } from '../../src/storage/open-database.ts';
import { StoredReminders } from '../../src/storage/reminder-store.ts';
import { builtInTools } from '../../src/tools/built-in.ts';

/** A context with every built-in tool, a stopped clock and a database in memory. `extra` tools go in the registry. */
export function testContext({ at = '2027-03-10T09:00:00Z', extra = [], ...overrides } = {}) {
  const registry = new ToolRegistry();
  for (const tool of extra) registry.register(tool);
  const reminders = new StoredReminders(scratchDatabase());
  const catalog = catalogOn(new CatalogStore(scratchDatabase()));
  return {
    tools: [...builtInTools, ...extra],
    registry,
    signal: new AbortController().signal,
    timeoutMs: 30_000,
    now: () => new Date(at),
    timezone: 'Europe/Madrid',
    language: 'en',
    origins: { weather: 'http://127.0.0.1:9', geocoding: 'http://127.0.0.1:9', viacep: 'http://127.0.0.1:9' },
    notify() {},
    credential: () => undefined,
    redact: (text) => text,
    reminders: async () => reminders,
    catalog: async () => catalog,
    ...overrides,
  };
}

/** The parsed result of a call through `runTool`. A failure is `{ error }`. */
export async function callTool(name, input = {}, context = testContext()) {
  return JSON.parse((await runTool({ name, input }, context)).content);
}

export const testTool = (name, run, fields = {}) => ({
  name,
  description: `The ${name} test tool.`,
  input_schema: { type: 'object' },
  run,
  ...fields,
});
