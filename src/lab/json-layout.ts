/** JSON laid out for reading: a value stays on one line if it fits, and is opened up only as far as it must be. */
export function laidOut(value: unknown, width: number, label = '', tail = ''): string[] {
  const compact = `${label}${JSON.stringify(value)}${tail}`;
  if (compact.length <= width || typeof value !== 'object' || value === null) return [compact];

  const isList = Array.isArray(value);
  const entries = Object.entries(value);
  const inner = entries.flatMap(([key, item], n) =>
    laidOut(item, width - 2, isList ? '' : `${JSON.stringify(key)}: `, n < entries.length - 1 ? ',' : ''),
  );
  return [`${label}${isList ? '[' : '{'}`, ...inner.map((line) => `  ${line}`), `${isList ? ']' : '}'}${tail}`];
}
