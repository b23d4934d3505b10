const SMALL = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const SCALES = [
  [1e12, 'trillion'],
  [1e9, 'billion'],
  [1e6, 'million'],
  [1e3, 'thousand'],
  [100, 'hundred'],
] as const;
const IRREGULAR_ORDINALS: Record<string, string> = {
  one: 'first',
  two: 'second',
  three: 'third',
  five: 'fifth',
  eight: 'eighth',
  nine: 'ninth',
  twelve: 'twelfth',
};

export function englishNumber(n: number): string {
  for (const [size, name] of SCALES) {
    if (n >= size)
      return `${englishNumber(Math.floor(n / size))} ${name}${n % size ? ` ${englishNumber(n % size)}` : ''}`;
  }
  return SMALL[n] ?? `${TENS[Math.floor(n / 10) - 2]}${n % 10 ? `-${SMALL[n % 10]}` : ''}`;
}

export const englishOrdinal = (n: number): string =>
  englishNumber(n).replace(/[a-z]+$/, (last) => IRREGULAR_ORDINALS[last] ?? `${last.replace(/y$/, 'ie')}th`);

/** The second half of a year or a time: "oh five", "thirty". */
export const englishPair = (n: number): string => `${n < 10 ? 'oh ' : ''}${englishNumber(n)}`;

export function englishYear(year: number): string {
  if (year % 1000 < 10) return englishNumber(year);
  return `${englishNumber(Math.floor(year / 100))} ${year % 100 ? englishPair(year % 100) : 'hundred'}`;
}
