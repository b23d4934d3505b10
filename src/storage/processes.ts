import { codeOf } from '../core/errors.ts';

/** Rows name the process that holds them, so a hold ends with its process, even after a crash. */
export function isRunning(pid: number | null): boolean {
  if (pid === null) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
