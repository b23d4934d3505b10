export interface Difference {
  /** Such as `results.0.price`. Empty for the whole result. */
  path: string;
  recorded?: unknown;
  today?: unknown;
}

const isContainer = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** The places where two JSON values part. The order of keys does not count. */
export function differences(recorded: unknown, today: unknown, path = ''): Difference[] {
  if (!isContainer(recorded) || !isContainer(today) || Array.isArray(recorded) !== Array.isArray(today)) {
    return recorded === today ? [] : [{ path, recorded, today }];
  }
  const keys = new Set([...Object.keys(recorded), ...Object.keys(today)]);
  return [...keys].flatMap((key) => differences(recorded[key], today[key], path ? `${path}.${key}` : key));
}
