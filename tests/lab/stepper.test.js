import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { demoModel } from '../../src/lab/demo/demo-model.ts';
import { demoWords } from '../../src/lab/demo/words.ts';
import { stepper } from '../../src/lab/stepper.ts';
import { runTool } from '../../src/run-tool.ts';
import { newUser } from '../support/cli.js';
import { testContext } from '../support/context.js';
import { KEYS, openTerminal } from '../support/pty.js';
import { NOW, turnWith, typing } from './support.js';

const words = demoWords('en');

async function stepping(lines, { prompt = words.reminderPrompt, ...terminalOptions } = {}) {
  const terminal = typing(lines, terminalOptions);
  const context = testContext();
  const turn = await turnWith(demoModel(words, 0), {
    prompt,
    context,
    dispatch: stepper(terminal).wrapDispatch(runTool),
  });
  return { ...turn, shown: terminal.shown(), stored: (await context.reminders()).list('all') };
}

describe('the stepper', () => {
  test('reports an edited input in the result and leaves the tool_use as the model wrote it', async () => {
    const { calls, results, answer } = await stepping(['', 'e duration=2 unit=weeks', '']);
    expect(calls[1].input).toMatchObject({ duration: 100, unit: 'days' });
    expect(JSON.parse(results[1].content).input_edited_by_user).toMatchObject({ duration: 2, unit: 'weeks' });
    expect(answer).toContain('2027-03-24');
  });

  test('validates an edited input like any other', async () => {
    const { results } = await stepping(['', 'e unit=fortnights', 'c']);
    expect(results[1]).toMatchObject({ is_error: true, content: expect.stringContaining('must be one of') });
  });

  test('gives the model a supplied result without running the tool', async () => {
    const { answer, stored } = await stepping(['', '', 's', '{"due":"2099-01-01T08:00:00Z"}']);
    expect(answer).toContain('2099-01-01');
    expect(stored).toEqual([]);
  });

  test('lets the demo recover from one failure, and give up truthfully after two', async () => {
    expect((await stepping(['f', '', 'c'])).answer).toContain('2027-06-18');
    const { answer, stored } = await stepping(['', '', 'f disk full', 'f disk full']);
    expect(answer).toBe("I couldn't finish, because set_reminder failed twice: disk full");
    expect(stored).toEqual([]);
  });

  test('keeps the demo from inventing what a supplied result lacks', async () => {
    expect((await stepping(['s no idea'])).answer).toContain('has no usable "datetime"');
  });

  test('asks again after an unknown choice or broken JSON', async () => {
    const { shown, results } = await stepping(['x', 'e {"timezone":', 'c']);
    expect(shown).toMatch(/"x" is none of the choices.*not valid JSON/s);
    expect(results.map(({ route }) => route)).toEqual(['switch', 'switch', 'switch']);
  });

  test('asks about parallel calls in call order, and each answer goes to its own call', async () => {
    const { shown, calls } = await stepping(['', '', 'f closed', '', 'c'], { prompt: words.servicePrompt });
    expect(shown).toMatch(/get_service_overview.*get_service_locations.*get_service_digital_channel/s);
    expect(calls.at(-1).name).toBe('get_service_locations');
  });

  test('starts none of the calls of a reply until it has asked about them all', async () => {
    const log = [];
    const terminal = typing(['', '']);
    terminal.say = () => log.push('asked');
    const { dialogue } = terminal;
    terminal.dialogue = (talk) => dialogue((ask) => setTimeout(5).then(() => talk(ask)));
    const dispatch = stepper(terminal).wrapDispatch(async () => log.push('ran'));
    await Promise.all(['a', 'b'].map((name) => dispatch({ name, input: {} }, testContext())));
    expect(log).toEqual(['asked', 'asked', 'ran', 'ran']);
  });

  test('runs on when a pipe ends, and runs nothing when a person ends the input', async () => {
    expect((await stepping([])).stored).toHaveLength(1);
    expect((await stepping(['', ''], { interactive: true })).stored).toEqual([]);
  });
});

describe('the stepper in a real pseudo-terminal', () => {
  test('runs, edits in place, fails and supplies, and Ctrl-C ends it with no call run', async () => {
    const terminal = openTerminal(newUser({ VUELTA_NOW: NOW }), ['demo', '--step'], { cols: 140 });
    const at = async (place, keys) => {
      await terminal.waitFor(place);
      terminal.type(keys + KEYS.enter);
    };
    const pause = (tool) => new RegExp(`Paused before ${tool} .*\n.*\nstep>$`);

    await at(pause('get_current_datetime'), 's {"datetime":"2030-01-01T08:00:00+01:00"}');
    await at(pause('add_duration_to_datetime'), 'e');
    await at(/Input.*"duration":100,"unit":"days"\}$/, `${KEYS.left.repeat(2)}${'\x7f'.repeat(4)}months`);
    await at(pause('set_reminder'), 'f');
    await at(/Error message.*$/, 'disk full');
    await at(/once more\.\n.*\nPaused.*\n.*\nstep>$/, '');
    await terminal.waitFor(pause('list_services'));
    expect(terminal.screen()).toMatch(/✗ set_reminder disk full.*is set for 2038-05-01/s);

    terminal.type(KEYS.ctrlC);
    expect(await terminal.exited).toBe(130);
    expect(terminal.screen()).toContain('This call was not started');
  });
});
