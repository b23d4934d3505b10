import { vi } from 'vitest';

/** Waits for a condition, however busy the machine is. `describe` says what was there instead. */
export function until(condition, describe = () => String(condition), timeout = 30_000) {
  const check = async () => {
    const value = await condition();
    if (!value) throw new Error(`Gave up waiting: ${describe()}`);
    return value;
  };
  return vi.waitFor(check, { timeout, interval: 15 });
}
