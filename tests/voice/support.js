import { onTestFinished } from 'vitest';

/** An emulator for the length of one test. */
export async function during(starting) {
  const emulator = await starting;
  onTestFinished(emulator.close);
  return emulator;
}
