import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { newUser } from '../support/cli.js';
import { until } from '../support/until.js';
import { needs, onPath } from './support.js';

const DUE = '2027-03-10T10:00:00+01:00';
const SYSTEM_PYTHON = '/usr/bin/python3';

function launch(program, args, env) {
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
  onTestFinished(() => void child.kill());
  return child;
}
const firstLineOf = async ({ stdout }) => String((await once(stdout, 'data'))[0]).trim();

test('a notification reaches dunst over a private D-Bus bus, and waits while no daemon is there', async (context) => {
  const programs = ['dbus-daemon', 'notify-send', 'dunst', 'dunstctl', 'Xvfb'];
  needs(context, Object.fromEntries(programs.map((program) => [program, onPath(program)])));
  const user = newUser({ VUELTA_NOW: '2027-03-10T08:00:00Z' });
  const env = user.environment;
  const bus = launch('dbus-daemon', ['--session', '--print-address', `--address=unix:dir=${user.cwd}`], env);
  env.DBUS_SESSION_BUS_ADDRESS = await firstLineOf(bus);

  const content = '--help "$(id)" <b>médico</b> & C:\\nuevo 🦷, with enough words to need the body';
  await user.json(['tool', 'set_reminder', JSON.stringify({ content, timestamp: DUE })]);
  const status = async () => (await user.json(['reminders', '--all', '--json']))[0].status;
  const watcher = user.start(['reminders', 'watch'], { env: { VUELTA_NOW: DUE } });
  await until(() => watcher.output.stderr.includes('stay pending'));
  expect(await status()).toBe('pending');

  const screen = launch('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], env);
  launch('dunst', [], { ...env, DISPLAY: `:${await firstLineOf(screen)}` });
  await until(async () => (await status()) === 'delivered', undefined, 60_000);

  execFileSync('dunstctl', ['close-all'], { env });
  const [history] = JSON.parse(execFileSync('dunstctl', ['history'], { env, encoding: 'utf8' })).data;
  expect(history.map(({ appname, summary }) => [appname.data, summary.data])).toEqual([['vuelta', content]]);
  expect(history[0].body.data).toContain('&lt;b&gt;médico&lt;/b&gt; &amp; C:\\nuevo');
});

test("Python's icalendar and dateutil find the same month ends in an export", async (context) => {
  const hasReaders = spawnSync(SYSTEM_PYTHON, ['-c', 'import icalendar, dateutil']).status === 0;
  needs(context, { 'python3-icalendar and python3-dateutil': hasReaders });
  const user = newUser({ VUELTA_NOW: '2027-01-01T00:00:00Z' });
  for (const day of [30, 31]) {
    await user.json([
      'tool',
      'set_reminder',
      `content=Día ${day}, pagar`,
      `timestamp=2027-01-${day}`,
      'repeat=monthly',
    ]);
  }
  const reader = `
import sys, icalendar
from dateutil import rrule
for event in icalendar.Calendar.from_ical(sys.stdin.buffer.read()).walk('VEVENT'):
    times = rrule.rruleset()
    times.rrule(rrule.rrulestr(event['RRULE'].to_ical().decode(), dtstart=event['DTSTART'].dt.replace(tzinfo=None)))
    for extra in event.get('RDATE', []): times.rdate(extra.dts[0].dt.replace(tzinfo=None))
    print(event['SUMMARY'], len(event.walk('VALARM')), *(time.strftime('%m-%dT%H') for time in times[:4]))`;
  const { stdout: input } = await user.run(['reminders', 'export']);
  expect(
    execFileSync(SYSTEM_PYTHON, ['-X', 'utf8', '-c', reader], { input, encoding: 'utf8' }).trim().split('\n'),
  ).toEqual([
    'Día 30, pagar 1 01-30T09 02-28T09 03-30T09 04-30T09',
    'Día 31, pagar 1 01-31T09 02-28T09 03-31T09 04-30T09',
  ]);
});
