/** The scoring, checked on the leaderboard's real files: scripts that give its own answers must pass, and spoilt ones fail. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileWith } from '../lab/support.js';
import { jsonLines, newUser } from '../support/cli.js';
import { DATA, needs } from './support.js';

/** The first accepted value of each field, leaving out the fields that may be. */
function firstChoice(value) {
  if (Array.isArray(value)) return value.map(firstChoice);
  if (typeof value !== 'object' || value === null) return value;
  const needed = Object.entries(value).filter(([, values]) => ![values].flat().includes(''));
  return Object.fromEntries(needed.map(([key, values]) => [key, firstChoice([values].flat()[0])]));
}

function spoilt(input) {
  const [field = 'unasked'] = Object.keys(input);
  return { ...input, [field]: 'something else' };
}

test.for([
  ['simple_python', 400],
  ['multiple', 200],
  ['parallel', 200],
])('the answers to %s pass all of its %i cases, and fail them when spoilt', async ([name, total], context) => {
  const path = (folder) => join(DATA ?? '', 'bfcl', folder, `BFCL_v4_${name}.json`);
  needs(context, { "the leaderboard's files (VUELTA_TEST_DATA)": DATA && existsSync(path('')) });
  const answers = jsonLines(readFileSync(path('possible_answer'), 'utf8'));

  async function evaluate(change) {
    const replies = answers.map(({ ground_truth }) => ({
      calls: ground_truth
        .flatMap(Object.entries)
        .map(([tool, input]) => ({ name: tool.replaceAll('.', '_'), input: change(firstChoice(input)) }))
        .reverse(),
    }));
    const { stdout } = await newUser().run(['eval', path(''), '--json', '--model', `script:${fileWith(replies)}`]);
    return JSON.parse(stdout);
  }

  const right = await evaluate((input) => input);
  expect(right.cases.filter(({ passed }) => !passed)).toEqual([]);
  expect(right.passed).toBe(total);
  expect(await evaluate(spoilt)).toMatchObject({ total, right_tool: total, passed: 0 });
});
