/**
 * The demo's two chains. Each `yield` is one reply with calls, and evaluates to their real results,
 * so each call is computed from the results before it. What a chain returns is its final answer.
 */
import type { JsonObject } from '../../core/messages.ts';
import type { DemoWords } from './words.ts';

export interface Move {
  say: string;
  /** Inputs by tool name. */
  calls: Record<string, JsonObject>;
}

export type Chain = Generator<Move, string, JsonObject[]>;

// Under --step a result can be anything that the user typed.
const textOf = (value: unknown) => (typeof value === 'string' || typeof value === 'number' ? String(value) : '');
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const rowsOf = (result?: JsonObject): JsonObject[] => listOf(result?.results).map((row) => Object(row));
const dayOf = (datetime: string) => datetime.slice(0, 10);

export function* reminderChain(words: DemoWords): Chain {
  const [clock] = yield { say: words.askDate, calls: { get_current_datetime: {} } };
  const now = textOf(clock?.datetime);
  if (!now) return words.lacks('get_current_datetime', 'datetime');

  const sum = { datetime: now, duration: 100, unit: 'days' };
  const [added] = yield { say: words.addDays(dayOf(now)), calls: { add_duration_to_datetime: sum } };
  const timestamp = textOf(added?.datetime);
  if (!timestamp) return words.lacks('add_duration_to_datetime', 'datetime');

  const [reminder] = yield {
    say: words.store(dayOf(timestamp)),
    calls: { set_reminder: { content: words.reminder, timestamp } },
  };
  const due = textOf(reminder?.due);
  if (!due) return words.lacks('set_reminder', 'due');
  return words.stored(textOf(reminder?.content) || words.reminder, dayOf(due), due.slice(11, 16));
}

export function* serviceChain(words: DemoWords): Chain {
  const [found] = yield {
    say: words.search,
    calls: { list_services: { keyword: 'renovar licencia de conducir', limit: 2 } },
  };
  const [service] = rowsOf(found);
  const service_id = textOf(service?.service_id);
  if (!service_id) return words.lacks('list_services', 'service_id');

  const [overview, locations, online] = yield {
    say: words.fetchDetails(service_id),
    calls: {
      get_service_overview: { service_id },
      get_service_locations: { service_id },
      get_service_digital_channel: { service_id },
    },
  };
  const { headings } = words;
  const facts: [string, unknown[]][] = [
    [headings.requirements, listOf(overview?.requirements)],
    [headings.steps, listOf(overview?.steps)],
    [headings.cost, [overview?.cost]],
    [
      headings.offices,
      rowsOf(locations).map(({ name, address, hours }) =>
        [name, address, hours].map(textOf).filter(Boolean).join(', '),
      ),
    ],
    [headings.links, rowsOf(online).map(({ url }) => url)],
  ];
  const lines = facts.flatMap(([heading, values]) => {
    const text = values.map(textOf).filter(Boolean).join('; ');
    return text ? `- **${heading}:** ${text}` : [];
  });
  return [`**${textOf(overview?.name) || textOf(service?.name)}**\n`, ...lines].join('\n');
}
