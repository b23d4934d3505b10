import { UsageError } from '../../core/errors.ts';
import type { Service } from '../../core/service.ts';
import { cut, grouped } from '../../core/text.ts';
import { wordsOf } from '../text/fold.ts';
import type { Remark, Report } from './table.ts';
import { some, unlessEmpty } from './values.ts';

export const MAX_SERVICES = 100_000;

const slugOf = (text = '') => wordsOf(text).join('-');

/** Lists are joined. Of two single values, the first stays. */
function merged(first: Service, second: Service): Service {
  const both = <Item>(a: Item[] = [], b: Item[] = []) => some([...a, ...b]);
  const fields = Object.entries(first).flatMap(([key, value]) => {
    if (value === undefined) return [];
    return [[key, Array.isArray(value) ? both(value, Reflect.get(second, key)) : value]];
  });
  const { contact: one, cost } = first;
  const { contact: other } = second;
  return {
    ...second,
    ...Object.fromEntries(fields),
    // With two costs there is no single one, and the variations hold both.
    cost: cost && second.cost && cost !== second.cost ? undefined : (cost ?? second.cost),
    contact: unlessEmpty({
      ...other,
      ...one,
      phones: both(one?.phones, other?.phones),
      emails: both(one?.emails, other?.emails),
    }),
  };
}

/** Gathers the services of an import. Rows about one service become one, and two services never share an id. */
export class ServiceList {
  readonly #byIdentity = new Map<string, Service>();
  /** For each id in use, how many services have wanted it. */
  readonly #claims = new Map<string, number>();
  readonly #names = new Map<string, string>();
  readonly #report: Report;

  constructor(report: Report) {
    this.#report = report;
  }

  get services(): Service[] {
    return [...this.#byIdentity.values()];
  }

  nameOf(id = ''): string | undefined {
    return this.#names.get(id);
  }

  /** A service with an empty id gets one from its name, which stays the same when rows are moved. */
  add(service: Service, where: Omit<Remark, 'cause'>): void {
    const identity = [service.id || slugOf(service.institution), slugOf(service.name) || service.name].join(' ');
    const twin = this.#byIdentity.get(identity);
    if (twin) {
      this.#join(identity, twin, service, where);
      return;
    }
    if (this.#byIdentity.size === MAX_SERVICES)
      throw new UsageError(
        `${where.file} goes over the limit of ${grouped(MAX_SERVICES)} services. Import it in parts.`,
      );

    const wanted = cut(service.id, 250) || cut(slugOf(service.name), 60).replace(/-$/, '') || 'service';
    let id = wanted;
    while (this.#claims.has(id)) {
      const claims = (this.#claims.get(wanted) ?? 1) + 1;
      this.#claims.set(wanted, claims);
      id = `${wanted}-${claims}`;
    }
    if (service.id && id !== wanted)
      this.#report.warnings.push({ ...where, cause: `another service has the id "${wanted}", so this one is "${id}"` });
    this.#claims.set(id, 1);
    if (id === service.id) this.#names.set(id, service.name);
    this.#byIdentity.set(identity, { ...service, id });
  }

  #join(identity: string, twin: Service, service: Service, where: Omit<Remark, 'cause'>): void {
    const whole = merged(twin, service);
    if (JSON.stringify(whole) === JSON.stringify(merged(twin, twin))) {
      this.#report.skipped.push({ ...where, cause: `it repeats "${twin.name}"` });
      return;
    }
    if (twin.cost && !whole.cost)
      this.#report.warnings.push({ ...where, cause: `"${twin.name}" is given a second cost, and both are kept` });
    this.#byIdentity.set(identity, whole);
  }
}
