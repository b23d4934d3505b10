/** What goes beyond the four operations. Each checks the size of its result before it does the work. */
import {
  Approximate,
  divide,
  type Fraction,
  fraction,
  fromDecimal,
  MAX_DIGITS,
  magnitude,
  negate,
  outOfRange,
  toDecimal,
} from './fractions.ts';

export const PI = fromDecimal(Approximate.acos(-1), true);

const bitsIn = (value: bigint) => BigInt(magnitude(value).toString(2).length);
const MAX_EXACT_BITS = BigInt(MAX_DIGITS * 7);

/** The whole number whose `degree`th power is `value`, if there is one. */
function wholeRoot(value: bigint, degree: bigint): bigint | undefined {
  if (value <= 1n || degree === 1n) return value;
  if (degree > bitsIn(value)) return undefined;
  // Newton's method, from just above the root.
  const estimate = new Approximate(String(value)).toSignificantDigits().pow(new Approximate(1).div(String(degree)));
  let root = BigInt(
    estimate
      .times(1 + 1e-9)
      .ceil()
      .toFixed(),
  );
  const improved = () => ((degree - 1n) * root + value / root ** (degree - 1n)) / degree;
  for (let next = improved(); next < root; next = improved()) root = next;
  return root ** degree === value ? root : undefined;
}

export function power(base: Fraction, exponent: Fraction): Fraction {
  const isRounded = base.isRounded || exponent.isRounded;
  if (exponent.top < 0n) return power(divide(fraction(1n), base), negate(exponent));
  if (base.top < 0n) {
    if (exponent.bottom % 2n === 0n) throw new Error('An even root of a negative number is not a real number.');
    const size = power(negate(base), exponent);
    return exponent.top % 2n === 0n ? size : negate(size);
  }
  if (exponent.top === 0n) return fraction(1n, 1n, isRounded);
  if (base.top === 0n || base.top === base.bottom) return { ...base, isRounded };

  const [top, bottom] = [wholeRoot(base.top, exponent.bottom), wholeRoot(base.bottom, exponent.bottom)];
  if (top && bottom && bitsIn(top | bottom) * exponent.top <= MAX_EXACT_BITS) {
    return fraction(top ** exponent.top, bottom ** exponent.top, isRounded);
  }
  // The base's rounding is multiplied by the exponent, so a huge one would leave no digit to trust.
  if (toDecimal(exponent).gt(1e30)) throw outOfRange();
  const approximate = toDecimal(base).pow(toDecimal(exponent));
  if (approximate.isZero()) throw outOfRange();
  return fromDecimal(approximate, true);
}

export function factorial({ top, bottom, isRounded }: Fraction): Fraction {
  if (bottom !== 1n || top < 0n) throw new Error('A factorial needs a whole number that is not negative.');
  if (top > MAX_DIGITS) throw outOfRange();
  let product = 1n;
  for (let factor = 2n; factor <= top; factor++) product *= factor;
  return fraction(product, 1n, isRounded);
}

/** Halves go away from zero, as they do with money. */
function round(value: Fraction, places = fraction(0n)): Fraction {
  if (places.bottom !== 1n) throw new Error('round(x, places) needs a whole number of places.');
  const scale = power(fraction(10n), places);
  const [top, bottom] = [magnitude(value.top) * scale.top, value.bottom * scale.bottom];
  const size = fraction(((2n * top + bottom) / (2n * bottom)) * scale.bottom, scale.top, value.isRounded);
  return value.top < 0n ? negate(size) : size;
}

export const squareRoot = (value: Fraction): Fraction => power(value, fraction(1n, 2n));

export const FUNCTIONS = new Map<string, (value: Fraction, places?: Fraction) => Fraction>([
  ['sqrt', squareRoot],
  ['abs', (value) => ({ ...value, top: magnitude(value.top) })],
  ['round', round],
]);
