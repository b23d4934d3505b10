/** Everything that is stored for a catalogue, but for its vectors. */
import type { ChunkType } from '../core/catalog.ts';
import type { Contents } from '../core/service.ts';
import type { Part, PartKind } from '../storage/catalog-store.ts';
import { chunkOf, type Passage } from './chunks.ts';
import { postingsOf } from './search/postings.ts';
import { Analyzer } from './text/analyzer.ts';
import { rulesFor } from './text/stop-words.ts';

/** What a search needs to know of every service and passage, by position. */
export interface Outline {
  ids: string[];
  institutions: string[];
  /** By the institution's name. */
  acronyms: Record<string, string>;
  owners: number[];
  types: ChunkType[];
}

/** Name, keywords, description, and everything else. */
const SERVICE_WEIGHTS = [5, 2, 1, 0.3];
/** Title and body. */
const PASSAGE_WEIGHTS = [2, 1];

export function partsOf({ about, services }: Contents, passages: Passage[]): Part[] {
  const analyzer = new Analyzer(rulesFor(about.language));
  // Titles and standard wording come up again and again.
  const known = new Map<string, string[]>();
  const termsOf = (text: string) => known.get(text) ?? known.set(text, analyzer.terms(text)).get(text) ?? [];
  const passageTerms = passages.map(({ title, body }) => [termsOf(title), termsOf(body)]);
  const details = services.map((): string[][] => []);
  for (const [at, { owner, type }] of passages.entries()) {
    const [title = [], body = []] = passageTerms[at] ?? [];
    details[owner]?.push(body, type === 'pregunta_respuesta' ? title : []);
  }
  const serviceTerms = services.map(({ name, keywords = [], acronym, description = '' }, at) => [
    ...[name, [...keywords, acronym].join(' '), description].map(termsOf),
    ([] as string[]).concat(...(details[at] ?? [])),
  ]);

  const outline: Outline = {
    ids: services.map(({ id }) => id),
    institutions: services.map(({ institution = '' }) => institution),
    acronyms: Object.fromEntries(
      services.flatMap(({ institution, acronym }) => (acronym ? [[institution, acronym]] : [])),
    ),
    owners: passages.map(({ owner }) => owner),
    types: passages.map(({ type }) => type),
  };
  const termParts = (kind: PartKind, postings: Map<string, Float32Array>) =>
    [...postings].map(([term, list]): Part => [kind, term, list]);
  return [
    ['whole', 'outline', JSON.stringify(outline)],
    ['whole', 'vocabulary', JSON.stringify(analyzer.vocabulary())],
    ...services.map((service): Part => ['service', service.id, JSON.stringify(service)]),
    ...passages.map((passage, at): Part => ['chunk', String(at), JSON.stringify(chunkOf(passage))]),
    ...termParts('service-term', postingsOf(serviceTerms, SERVICE_WEIGHTS)),
    ...termParts('chunk-term', postingsOf(passageTerms, PASSAGE_WEIGHTS)),
  ];
}
