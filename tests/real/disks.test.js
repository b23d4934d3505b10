/** A disk that is really full and one that is really read-only: a small tmpfs, which only root can mount. */
import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { newUser, tempFolder } from '../support/cli.js';
import { startAnthropic } from '../vendors/anthropic.js';
import { reminderChain } from '../vendors/scripts.js';
import { needs } from './support.js';

const mount = (...args) => spawnSync('mount', args).status === 0;

async function userOnSmallDisk(context) {
  const disk = tempFolder();
  needs(context, { 'the right to mount a tmpfs': mount('-t', 'tmpfs', '-o', 'size=2m', 'tmpfs', disk) });
  onTestFinished(() => void spawnSync('umount', [disk]));
  const user = newUser({ ...(await startAnthropic(reminderChain)).env, VUELTA_HOME: disk });
  expect((await user.run(['ask', 'first'])).status).toBe(0);
  return { user, disk };
}

async function expectNothingLost(user) {
  expect(await user.json(['reminders', '--json'])).toHaveLength(1);
  expect(await user.run(['ask', 'again', '--continue'])).toMatchObject({
    status: 0,
    stderr: expect.not.stringContaining('damaged'),
  });
  expect(await user.json(['history', '--json'])).toMatchObject([{ title: 'first', turns: 2 }]);
}

test('a full disk ends the turn with the remedy, and nothing stored is lost', async (context) => {
  const { user, disk } = await userOnSmallDisk(context);
  const filler = join(disk, 'filler');
  expect(() => writeFileSync(filler, Buffer.alloc(4e6))).toThrow('ENOSPC');
  expect(await user.run(['ask', 'second', '--continue'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/disk is full.*Free some space/),
  });
  rmSync(filler);
  await expectNothingLost(user);
});

test('a read-only folder ends the turn with the remedy, and nothing stored is lost', async (context) => {
  const { user, disk } = await userOnSmallDisk(context);
  mount('-o', 'remount,ro', disk);
  expect(await user.run(['ask', 'second'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/not writable.*VUELTA_HOME/),
  });
  mount('-o', 'remount,rw', disk);
  await expectNothingLost(user);
});
