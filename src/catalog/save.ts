/** Writes a catalogue as a draft, which replaces the edition before it in one last step. */
import type { Contents } from '../core/service.ts';
import type { CatalogStore, Part } from '../storage/catalog-store.ts';
import { passagesOf } from './chunks.ts';
import type { Embedder } from './embedders/embedder.ts';
import { partsOf } from './indexing.ts';
import { type MeaningText, meaningsOf } from './vectors/meanings.ts';

export interface Saving {
  name: string;
  embedder?: Embedder;
  signal: AbortSignal;
  progress?(embedded: number, total: number): void;
}

export interface Saved {
  passages: number;
  /** Texts that were given to the embedder, and texts whose vectors an earlier import had left. */
  embedded: number;
  reused: number;
}

const vectorPart = ([hash, vector]: [string, Float32Array]): Part => ['vector', hash, vector];

/** Each batch is stored as it comes, so an import that is interrupted has not paid for it in vain. */
async function writeVectors(
  store: CatalogStore,
  draft: number,
  meanings: MeaningText[],
  how: Saving & { embedder: Embedder },
) {
  const { embedder, signal, progress } = how;
  const texts = new Map(meanings.map(({ hash, text }) => [hash, text]));
  // The same name may now stand for another model, as on a local server, so one text is always embedded.
  const [[firstHash, firstText] = ['', '']] = texts;
  const [first = new Float32Array()] = await embedder.embed([firstText], 'document', signal);
  const kept = new Map<string, Float32Array>();
  for (const id of store.embeddedWith(embedder.name))
    for (const [hash, vector] of store.vectors(id))
      if (texts.has(hash) && vector.length === first.length) kept.set(hash, vector);
  const reused = kept.size;
  await store.write(draft, [...kept.set(firstHash, first)].map(vectorPart), signal);

  const missing = [...texts].filter(([hash]) => !kept.has(hash));
  for (let from = 0; from < missing.length; from += embedder.batchSize) {
    progress?.(from, missing.length);
    const batch = missing.slice(from, from + embedder.batchSize);
    const vectors = await embedder.embed(
      batch.map(([, text]) => text),
      'document',
      signal,
    );
    if (vectors.some(({ length }) => length !== first.length))
      throw new Error(`The embedder ${embedder.name} changed the size of its vectors midway. Run the import again.`);
    await store.write(
      draft,
      vectors.map((vector, at) => vectorPart([batch[at]?.[0] ?? '', vector])),
      signal,
    );
  }
  return { dimensions: first.length, embedded: texts.size - reused, reused };
}

export async function saveCatalog(store: CatalogStore, contents: Contents, how: Saving): Promise<Saved> {
  const { about, services, documents = [] } = contents;
  const { name, embedder, signal } = how;
  const passages = passagesOf(contents);
  const counts = { services: services.length, documents: documents.length };
  const draft = store.startDraft({ name, about, ...counts, embedder: embedder?.name ?? null });

  const meanings = embedder ? meaningsOf(services, passages) : [];
  const { dimensions, ...vectors } =
    embedder && meanings.length > 0
      ? await writeVectors(store, draft, meanings, { ...how, embedder })
      : { dimensions: null, embedded: 0, reused: 0 };
  const places = JSON.stringify(meanings.map(({ text: _, ...meaning }) => meaning));
  await store.write(draft, [...partsOf(contents, passages), ['whole', 'meanings', places]], signal);
  store.publish(draft, name, dimensions);
  await store.sweep();
  return { passages: passages.length, ...vectors };
}
