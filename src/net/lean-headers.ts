/** As much of `Headers` as the Anthropic SDK uses. The real class, and its polyfills, load all of Node's `fetch`. */
export class LeanHeaders extends Map<string, string | null> {
  constructor(init: Iterable<[string, string]> | Record<string, string> = []) {
    super();
    for (const [name, value] of entriesOf(init)) this.append(name, value);
  }

  append(name: string, value: string): void {
    this.set(name, this.has(name) ? `${this.get(name)}, ${value}` : value);
  }

  override get(name: string): string | null {
    return super.get(name.toLowerCase()) ?? null;
  }

  override has(name: string): boolean {
    return super.has(name.toLowerCase());
  }

  override set(name: string, value: string): this {
    return super.set(name.toLowerCase(), String(value));
  }

  override delete(name: string): boolean {
    return super.delete(name.toLowerCase());
  }
}

/** Headers in any of the forms that `fetch` takes, as pairs with lower-case names. */
export function entriesOf(init: object = []): [string, string][] {
  const pairs = Symbol.iterator in init ? [...(init as Iterable<[string, string]>)] : Object.entries(init);
  return pairs.map(([name, value]) => [name.toLowerCase(), value]);
}
