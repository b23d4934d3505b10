// Times the built command beside a bare loop and three peers. Usage: npm run bench [-- ROUNDS]
import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import pty from '@lydell/node-pty';
import { FINAL_ANSWER, startInstantMock } from './support/instant-mock.js';
import { environmentFor, here, interleaved, PEAK, scratch, timeProcess, VUELTA } from './support/processes.js';
import { multiplyHistory } from './support/stored-history.js';

const ROUNDS = Number(process.argv[2] ?? 11);
const LONG_CHAIN = 100;
const PEERS = ['sdk-loop', 'vercel-ai', 'langchain'];

const mock = await startInstantMock();
const env = environmentFor(mock);
const ask = (prompt, environment, ...flags) =>
  timeProcess([VUELTA, 'ask', prompt, ...flags], environment, FINAL_ANSWER);

// The peers are given the prompt and the tools that vuelta really sends.
await ask('chain 3', env);
const { model, system, tools } = mock.lastBody;
writeFileSync(env.BENCH_TASK, JSON.stringify({ model, system: system[0].text, tools }));

const clients = {
  vuelta: [VUELTA, 'ask', '--max-steps', '200'],
  ...Object.fromEntries(['floor', ...PEERS].map((name) => [name, [here(`peers/${name}.js`)]])),
};
const eachClient = (measure) =>
  Object.fromEntries(Object.entries(clients).map(([name, args]) => [name, () => measure(args)]));

async function longChain(args) {
  mock.arrivals = [];
  const { peakMiB } = await timeProcess([...PEAK, ...args, `chain ${LONG_CHAIN}`], env, FINAL_ANSWER);
  return { peakMiB, stepMs: (mock.arrivals[LONG_CHAIN] - mock.arrivals[0]) / LONG_CHAIN };
}

function firstPrompt() {
  return new Promise((resolve) => {
    const start = performance.now();
    const child = pty.spawn(process.execPath, [VUELTA], { env: { ...env, NO_COLOR: '1' }, cwd: scratch });
    let ms;
    child.onData((text) => {
      if (ms || !text.includes('> ')) return;
      ms = performance.now() - start;
      child.write('\x04');
    });
    child.onExit(() => resolve({ ms }));
  });
}

async function withHistory(home, size) {
  const environment = environmentFor(mock, home);
  await ask('chain 1', environment);
  return { environment, id: multiplyHistory(environment.VUELTA_HOME, size) };
}

writeFileSync(join(scratch, 'empty.js'), '');
const long = await withHistory('long', { turns: 1000 });
const many = await withHistory('many', { conversations: 10_000 });

const short = await interleaved(
  ROUNDS,
  eachClient((args) => timeProcess([...args, 'chain 3'], env, FINAL_ANSWER)),
);
const chain = await interleaved(Math.ceil(ROUNDS / 2), eachClient(longChain));
const start = await interleaved(ROUNDS * 2, {
  empty: () => timeProcess([join(scratch, 'empty.js')], env),
  help: () => timeProcess([VUELTA, '--help'], env, 'Usage:'),
  prompt: firstPrompt,
  fresh: () => ask('chain 0', env),
  resumed: () => ask('chain 0', long.environment, '--resume', long.id),
  crowded: () => ask('chain 0', many.environment),
});

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, ${tools.length} tools, medians of ${ROUNDS} rounds\n`,
);
console.log('| client | 3-tool chain, ms | ms a step, 100 steps | peak MiB, 100 steps |\n|---|---|---|---|');
for (const name of Object.keys(clients)) {
  console.log(
    `| ${name} | ${short[name].ms.toFixed(0)} | ${chain[name].stepMs.toFixed(1)} | ${chain[name].peakMiB.toFixed(0)} |`,
  );
}

const bestPeer = (results, figure) => Math.min(...PEERS.map((name) => results[name][figure]));
const targets = [
  ['3-tool chain ÷ the fastest peer', short.vuelta.ms / bestPeer(short, 'ms'), 0.35],
  ['3-tool chain ÷ the floor', short.vuelta.ms / short.floor.ms, 3],
  ['time a step ÷ the SDK loop', chain.vuelta.stepMs / chain['sdk-loop'].stepMs, 1],
  ['peak memory ÷ the lightest peer', chain.vuelta.peakMiB / bestPeer(chain, 'peakMiB'), 1],
  [`--help ÷ an empty script (${start.empty.ms.toFixed(0)} ms)`, start.help.ms / start.empty.ms, 2],
  ['first prompt ÷ an empty script', start.prompt.ms / start.empty.ms, 2],
  ['resuming 1,000 turns − a new conversation, ms', start.resumed.ms - start.fresh.ms, 150],
  ['starting with 10,000 stored − with few, ms', start.crowded.ms - start.fresh.ms, 150],
];
console.log('\n| figure | measured | target | |\n|---|---|---|---|');
for (const [name, value, target] of targets) {
  console.log(
    `| ${name} | ${value.toFixed(target > 10 ? 0 : 2)} | ${target} or less | ${value <= target ? 'met' : 'MISSED'} |`,
  );
}
