import type { Check } from '../core/health.ts';
import { grouped, oneLine } from '../core/text.ts';
import { table } from '../terminal/layout.ts';
import { paint } from '../terminal/paint.ts';
import { healthCheck, healthOf, runProbe } from '../tools/health.ts';
import type { App } from './parts/app.ts';
import { allProbes } from './parts/health.ts';
import { modelProbes } from './parts/model-health.ts';

const STYLES = { ok: paint.green, 'not configured': paint.dim, failed: paint.red };

function rowsOf({ component, status, ms, detail, remedy }: Check): string[][] {
  const row = [component, STYLES[status](status), paint.dim(`${grouped(ms)} ms`), oneLine(detail, 600)];
  return remedy ? [row, ['', '', '', status === 'failed' ? remedy : paint.dim(remedy)]] : [row];
}

async function liveChecks(app: App, checks: Check[]): Promise<Check[]> {
  const { liveProbe } = await import('./parts/live-chain.ts');
  const isUp = (name: string) => checks.some(({ component, status }) => component === name && status === 'ok');
  const models = modelProbes(app).filter(({ component }) => isUp(component));
  if (models.length === 0) {
    const remedy = 'Set one up as shown above, and run this again.';
    return [
      { component: 'tool chain', status: 'failed', detail: 'there is no working model to run it on', remedy, ms: 0 },
    ];
  }
  app.terminal.status('Running a tool chain on each model');
  return Promise.all(models.map(({ component, spec }) => runProbe(liveProbe(app, component, spec), app.signal)));
}

export async function doctor(app: App<{ live?: boolean }>): Promise<number> {
  const { options, terminal, signal } = app;
  terminal.status('Trying each component');
  const { components } = await healthCheck({ probes: async () => allProbes(app), signal });
  const health = healthOf(options.live ? [...components, ...(await liveChecks(app, components))] : components);
  terminal.status();
  if (options.json) terminal.printJson(health);
  else terminal.print(table(health.components.flatMap(rowsOf)));
  return health.status === 'ok' ? 0 : 1;
}
