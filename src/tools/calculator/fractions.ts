/** Numbers as fractions of big integers, so that 0.1 + 0.2 is 0.3 and 1 / 3 * 3 is 1. */
import { Decimal } from 'decimal.js';

/** In lowest terms, with the sign on top. */
export interface Fraction {
  top: bigint;
  bottom: bigint;
  /** Digits were dropped somewhere on the way to this value. */
  isRounded: boolean;
}

export const MAX_DIGITS = 2000;
const LIMIT = 10n ** BigInt(MAX_DIGITS);

/** For what no fraction of a sane size can hold, such as the square root of 2. */
export const Approximate = Decimal.clone({ precision: 60 });
const NOISE = 10n ** 50n;

export const outOfRange = () =>
  new Error(`A number is too large, or too small, to write in ${MAX_DIGITS} digits. Use smaller numbers or powers.`);

export const magnitude = (value: bigint): bigint => (value < 0n ? -value : value);

function greatestCommonDivisor(first: bigint, second: bigint): bigint {
  let [a, b] = [magnitude(first), magnitude(second)];
  while (b !== 0n) [a, b] = [b, a % b];
  return a;
}

export function fraction(top: bigint, bottom = 1n, isRounded = false): Fraction {
  if (bottom === 0n) throw new Error('Division by zero has no result. Check the divisor.');
  const divisor = greatestCommonDivisor(top, bottom) * (bottom < 0n ? -1n : 1n);
  const value = { top: top / divisor, bottom: bottom / divisor, isRounded };
  return magnitude(value.top) < LIMIT && value.bottom < LIMIT ? value : fromDecimal(toDecimal(value), true);
}

export const toDecimal = ({ top, bottom }: Fraction, Precise = Approximate): Decimal =>
  new Precise(String(top)).div(String(bottom));

export function fromDecimal(value: Decimal, isRounded: boolean): Fraction {
  if (!value.isFinite() || value.e >= MAX_DIGITS || value.decimalPlaces() >= MAX_DIGITS) throw outOfRange();
  const [whole = '', decimals = ''] = value.toFixed().split('.');
  return fraction(BigInt(whole + decimals), 10n ** BigInt(decimals.length), isRounded);
}

export const negate = (value: Fraction): Fraction => ({ ...value, top: -value.top });

export function add(a: Fraction, b: Fraction): Fraction {
  const isRounded = a.isRounded || b.isRounded;
  const top = a.top * b.bottom + b.top * a.bottom;
  // When rounded values cancel, as in sqrt(2)^2 - 2, what is left is only their rounding.
  const isNoise = isRounded && magnitude(top) * NOISE < magnitude(a.top * b.bottom);
  return fraction(isNoise ? 0n : top, a.bottom * b.bottom, isRounded);
}

export const subtract = (a: Fraction, b: Fraction): Fraction => add(a, negate(b));

export const multiply = (a: Fraction, b: Fraction): Fraction =>
  fraction(a.top * b.top, a.bottom * b.bottom, a.isRounded || b.isRounded);

export const divide = (a: Fraction, b: Fraction): Fraction =>
  fraction(a.top * b.bottom, a.bottom * b.top, a.isRounded || b.isRounded);

/** The remainder takes the divisor's sign, as in mathematics and in spreadsheets. */
export function modulo(a: Fraction, b: Fraction): Fraction {
  if (b.top === 0n) return divide(a, b);
  const [dividend, divisor] = [a.top * b.bottom, b.top * a.bottom];
  return fraction(((dividend % divisor) + divisor) % divisor, a.bottom * b.bottom, a.isRounded || b.isRounded);
}
