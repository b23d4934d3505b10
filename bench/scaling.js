// Checks that time and memory grow no faster than the input, by running each kind at three sizes. Usage: node bench/scaling.js
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startInstantMock } from './support/instant-mock.js';
import { environmentFor, interleaved, PEAK, scratch, timeProcess, VUELTA } from './support/processes.js';
import { multiplyHistory } from './support/stored-history.js';

const mock = await startInstantMock();
const run = (args, { env = environmentFor(mock), input } = {}) =>
  timeProcess([...PEAK, VUELTA, ...args], env, '', input);
const prose = (characters) => 'Una **frase** de año, con `código`.\n'.repeat(characters / 36);

const tool = join(scratch, 'echo.mjs');
writeFileSync(
  tool,
  "export default { name: 'echo', description: 'Gives its input back.', input_schema: { type: 'object' }, run: (input) => input };",
);

function scripted(name, replies) {
  const file = join(scratch, `${name}.json`);
  writeFileSync(file, JSON.stringify(replies));
  return () => run(['ask', 'go', '--load', tool, '--model', `script:${file}`]);
}

/** Each kind, at the size given, and ten times that. */
const KINDS = {
  'prompt, characters': [50_000, (size) => () => run(['ask', '-'], { input: `chain 0\n${prose(size)}` })],
  'tool input and result, characters': [
    90_000,
    (size) =>
      scripted(`input${size}`, [{ calls: [{ name: 'echo', input: { text: prose(size) } }] }, { text: 'Done.' }]),
  ],
  'answer, characters': [50_000, (size) => scripted(`answer${size}`, [{ text: prose(size) }])],
  'resumed history, turns': [
    300,
    async (turns) => {
      const env = environmentFor(mock, `turns${turns}`);
      await run(['ask', 'chain 1'], { env });
      const id = multiplyHistory(env.VUELTA_HOME, { turns });
      return () => run(['ask', 'chain 0', '--resume', id], { env });
    },
  ],
};

console.log('| input | size | ms at 1/100, 1× and 10× | peak MiB at 1/100, 1× and 10× |\n|---|---|---|---|');
for (const [kind, [size, prepare]] of Object.entries(KINDS)) {
  const contenders = {};
  for (const scaled of [size / 100, size, size * 10]) contenders[scaled] = await prepare(scaled);
  const results = Object.values(await interleaved(5, contenders));
  const column = (figure) => results.map((result) => result[figure].toFixed(0)).join(', ');
  console.log(`| ${kind} | ${size.toLocaleString('en')} | ${column('ms')} | ${column('peakMiB')} |`);
}
