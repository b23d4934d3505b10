// How late the watcher delivers, and what the call log and the cache add to a call.
// Run `npm run build` first, then: node bench/everyday.js
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const BIN = fileURLToPath(new URL('../bin/vuelta.cjs', import.meta.url));
const [REMINDERS, CALLS, ROUNDS] = [10, 200, 5];
const home = mkdtempSync(join(tmpdir(), 'vuelta-bench-'));
const env = { PATH: process.env.PATH, VUELTA_HOME: home, TZ: 'UTC' };

const vuelta = (args, more) =>
  execFileSync(process.execPath, [BIN, ...args], { env: { ...env, ...more }, stdio: 'pipe' });
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

async function lateness() {
  const watcher = spawn(process.execPath, [BIN, 'reminders', 'watch', '--no-desktop', '--json'], { env });
  await once(watcher.stderr, 'data');
  const first = Date.now() + 15_000;
  for (let n = 0; n < REMINDERS; n++) {
    vuelta(['tool', 'set_reminder', `content=${n}`, `timestamp=${new Date(first + n * 1000).toISOString()}`]);
  }
  const late = [];
  for await (const line of createInterface(watcher.stdout)) {
    if (late.push(Date.now() - Date.parse(JSON.parse(line).due)) === REMINDERS) break;
  }
  watcher.kill();
  await once(watcher, 'exit');
  console.log(`watcher, ${REMINDERS} reminders: median ${median(late)} ms late, worst ${Math.max(...late)} ms`);
}

/** The mean time of a call, as the loop saw it, over a scripted turn of calls made one after another. */
function meanCall(name, inputs, flags = [], more = {}) {
  const script = join(home, 'script.jsonl');
  const replies = [...inputs.map((input) => ({ calls: [{ name, input }] })), { text: 'Done.' }];
  writeFileSync(script, replies.map((reply) => JSON.stringify(reply)).join('\n'));
  const args = ['ask', 'go', '--json', '--model', `script:${script}`, '--max-steps', String(CALLS + 1), ...flags];
  const events = String(vuelta(args, more)).trim().split('\n').map(JSON.parse);
  // The first call loads the code.
  const [, ...times] = events.filter(({ type }) => type === 'tool_result').map(({ ms }) => ms);
  return times.reduce((sum, ms) => sum + ms) / times.length;
}

function compare(label, withIt, without) {
  const rounds = Array.from({ length: ROUNDS }, () => [withIt(), without()]);
  const [on, off] = [0, 1].map((side) => median(rounds.map((round) => round[side])).toFixed(2));
  console.log(`${label}: ${on} ms a call with it, ${off} ms without`);
}

try {
  await lateness();
  const sums = Array.from({ length: CALLS }, (_, n) => ({ expression: `${n} + 1` }));
  compare(
    'call log (calculator)',
    () => meanCall('calculator', sums),
    () => meanCall('calculator', sums, ['--no-history']),
  );
  // Each search comes twice, since a third time would stop the turn as going in circles.
  const searches = Array.from({ length: CALLS }, (_, n) => ({ keyword: `licencia ${n % (CALLS / 2)}` }));
  compare(
    'warm cache (list_services on the sample)',
    () => meanCall('list_services', searches),
    () => meanCall('list_services', searches, [], { ENABLE_CACHING: 'false' }),
  );
} finally {
  rmSync(home, { recursive: true, force: true });
}
