/**
 * Reads an expression and works it out in one pass, with one method for each level of precedence. A parser for
 * JavaScript would not do: here -2^2 is -4, 10% is a tenth, and 1,5 is one number.
 */
import { oneLine } from '../../core/text.ts';
import { add, divide, type Fraction, fraction, modulo, multiply, negate, subtract } from './fractions.ts';
import { FUNCTIONS, factorial, PI, power, squareRoot } from './functions.ts';
import { NUMERAL, PLAIN_NUMERAL, readNumeral } from './numerals.ts';

/** A bare percentage is marked, since 200 + 10% adds a tenth of 200. */
type Term = Fraction & { isPercentage?: boolean };

const MAX_DEPTH = 100;
/** Between two numbers, as in 10%3 and 10 % -3, the sign is the remainder instead. */
const PERCENT = /(?<=\S)%(?![\d.(])|(?<=\s)%(?!\s*-?[\d.(])/y;
const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';
const SYNTAX = 'Use numbers, + - * / ^ % ! mod, brackets, pi, sqrt(x), abs(x) and round(x, places).';

export class Expression {
  readonly notes = new Set<string>();
  readonly #text: string;
  #at = 0;
  #depth = 0;
  /** Between the brackets of `round`, a comma ends a number. */
  #numeral = NUMERAL;

  constructor(text: string) {
    this.#text = text
      .replace(/[⁰¹²³⁴-⁹]+/g, (raised) => `^${[...raised].map((digit) => SUPERSCRIPTS.indexOf(digit)).join('')}`)
      .replace(/[−–]/g, '-')
      .replace(/^\s*=|=\s*$/g, '');
  }

  evaluate(): Fraction {
    const value = this.#sum();
    if (this.#rest() !== '') throw this.#expected('an operator');
    return value;
  }

  #sum(): Fraction {
    let total: Term = this.#product();
    for (let sign = this.#take(/[+-]/y); sign; sign = this.#take(/[+-]/y)) {
      const term = this.#product();
      const isPercentage = total.isPercentage && term.isPercentage;
      const isShare = term.isPercentage && !total.isPercentage;
      if (isShare) this.notes.add('A percentage after + or - was taken as a share of the amount before it.');
      total = { ...(sign === '+' ? add : subtract)(total, isShare ? multiply(total, term) : term), isPercentage };
    }
    return total;
  }

  #product(): Term {
    let value = this.#signed();
    for (;;) {
      if (this.#take(/[*×·]|(x|of|del?)(?![a-z])/iy)) value = multiply(value, this.#signed());
      else if (this.#take(/[/÷]/y)) value = divide(value, this.#signed());
      else if (this.#take(/%|mod(?![a-z])/iy)) value = modulo(value, this.#signed());
      else if (/^([(π√]|pi\b|sqrt\b)/i.test(this.#rest())) value = multiply(value, this.#signed());
      else return value;
    }
  }

  #signed(): Term {
    if (++this.#depth > MAX_DEPTH) throw new Error(`The expression is nested more than ${MAX_DEPTH} levels deep.`);
    const sign = this.#take(/[+-]/y);
    const value = sign ? this.#signed() : this.#power();
    this.#depth--;
    return sign === '-' ? negate(value) : value;
  }

  #power(): Term {
    const base = this.#suffixed();
    return this.#take(/\^|\*\*/y) ? power(fraction(base.top, base.bottom, base.isRounded), this.#signed()) : base;
  }

  #suffixed(): Term {
    const value = this.#atom();
    if (this.#take(/!/y)) return factorial(value);
    return this.#take(PERCENT) ? { ...divide(value, fraction(100n)), isPercentage: true } : value;
  }

  #atom(): Fraction {
    const numeral = this.#take(this.#numeral);
    if (numeral) return readNumeral(numeral);
    if (this.#take(/π|pi\b/iy)) return PI;
    if (this.#take(/√/y)) return squareRoot(this.#signed());
    if (this.#take(/\[/y)) return this.#closed(this.#sum(), /]/y);
    if (this.#take(/\(/y)) return this.#closed(this.#sum(), /\)/y);

    const name = /^[a-z]+(?=\s*\()/i.exec(this.#rest())?.[0].toLowerCase() ?? '';
    const apply = FUNCTIONS.get(name);
    if (!apply) throw this.#expected('a number');
    this.#take(/[^(]*\(/y);
    const outer = this.#numeral;
    if (name === 'round') this.#numeral = PLAIN_NUMERAL;
    const value = this.#sum();
    const places = name === 'round' && this.#take(/[,;]/y) ? this.#sum() : undefined;
    this.#numeral = outer;
    return apply(this.#closed(value, /\)/y), places);
  }

  #closed({ top, bottom, isRounded }: Fraction, bracket: RegExp): Fraction {
    if (!this.#take(bracket)) throw this.#expected('a closing bracket');
    return { top, bottom, isRounded };
  }

  #rest(): string {
    return this.#text.slice(this.#at).trimStart();
  }

  /** Moves past what a sticky pattern matches next, if it does. */
  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#text.length - this.#rest().length;
    const [token] = pattern.exec(this.#text) ?? [];
    if (token) this.#at = pattern.lastIndex;
    return token;
  }

  #expected(what: string): Error {
    const where = this.#rest() === '' ? 'at the end' : `at "${oneLine(this.#rest(), 20)}"`;
    return new Error(`Cannot read the expression: expected ${what} ${where}. ${SYNTAX}`);
  }
}
