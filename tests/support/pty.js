/** The built command in a real pseudo-terminal, with a terminal emulator to read the screen as a person sees it. */
import { execFileSync } from 'node:child_process';
import pty from '@lydell/node-pty';
import xterm from '@xterm/headless';
import { onTestFinished } from 'vitest';
import { BIN } from './cli.js';
import { until } from './until.js';

export const KEYS = {
  enter: '\r',
  ctrlC: '\x03',
  ctrlD: '\x04',
  up: '\x1b[A',
  down: '\x1b[B',
  left: '\x1b[D',
  escape: '\x1b',
};

export function openTerminal(user, args = [], { cols = 100, rows = 40, env = {} } = {}) {
  const defined = Object.entries({ ...user.environment, ...env }).filter(([, value]) => value !== undefined);
  const child = pty.spawn(process.execPath, [BIN, ...args], {
    cols,
    rows,
    name: 'xterm-256color',
    cwd: user.cwd,
    env: Object.fromEntries(defined),
  });
  const emulator = new xterm.Terminal({ cols, rows, allowProposedApi: true });
  let raw = '';
  child.onData((data) => {
    raw += data;
    emulator.write(data);
  });
  const exited = new Promise((resolve) => child.onExit(({ exitCode }) => emulator.write('', () => resolve(exitCode))));
  onTestFinished(() => child.kill('SIGKILL'));

  /** All that is on the screen or has scrolled off it, with wrapped rows joined. */
  function screen() {
    const { active } = emulator.buffer;
    const rowsOfText = Array.from({ length: active.length }, (_, y) => active.getLine(y));
    return rowsOfText
      .map((row) => (row.isWrapped ? '' : '\n') + row.translateToString(true))
      .join('')
      .trim();
  }
  const shows = (wanted) => (typeof wanted === 'string' ? screen().includes(wanted) : wanted.test(screen()));
  const waitFor = (wanted, timeout) =>
    until(
      () => shows(wanted),
      () => `${wanted} on\n${screen()}`,
      timeout,
    );

  return {
    pid: child.pid,
    exited,
    screen,
    waitFor,
    raw: () => raw,
    echoes: () =>
      !/ -echo /.test(
        execFileSync('stty', [process.platform === 'darwin' ? '-f' : '-F', child.ptsName, '-a'], {
          encoding: 'utf8',
        }).replaceAll('\n', ' '),
      ),
    type: (keys) => child.write(keys),
    paste: (text) => child.write(`\x1b[200~${text}\x1b[201~`),
    /** Waits for an empty chat prompt, then types a line and Enter. */
    async send(line) {
      await waitFor(/(^|\n)>$/);
      child.write(line);
      await until(() => !shows(/(^|\n)>$/));
      const typed = screen();
      child.write(KEYS.enter);
      await until(() => screen() !== typed || emulator.buffer.active.cursorX === 0);
    },
  };
}
