import stringWidth from 'string-width';
import { unpainted } from './paint.ts';

/** How many columns a text takes. */
export function widthOf(text: string): number {
  const plain = unpainted(text);
  return /^[ -\u024f]*$/.test(plain) ? plain.length : stringWidth(plain);
}

/** Rows with their columns lined up. */
export function table(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows) for (const [n, cell] of row.entries()) widths[n] = Math.max(widths[n] ?? 0, widthOf(cell));
  const padded = (cell: string, column: number) => cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell));
  return rows.map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
}
