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
  embedder: Embedder,
  how: Saving,
) {
  const texts = new Map(meanings.map(({ hash, text }) => [hash, text]));
  const earlier = store.embeddedWith(embedder.name).flatMap((id) => [...store.vectors(id)]);
  const kept = new Map(earlier.filter(([hash]) => texts.has(hash)));
  const missing = [...texts.keys()].filter((hash) => !kept.has(hash));
  let dimensions: number | undefined;

  async function embed(hashes: string[]): Promise<void> {
    for (let from = 0; from < hashes.length; from += embedder.batchSize) {
      how.progress?.(from, hashes.length);
      const batch = hashes.slice(from, from + embedder.batchSize);
      const vectors = await embedder.embed(
        batch.map((hash) => texts.get(hash) ?? ''),
        'document',
        how.signal,
      );
      dimensions ??= vectors[0]?.length;
      if (vectors.some(({ length }) => length !== dimensions))
        throw new Error(`The embedder ${embedder.name} changed the size of its vectors midway. Run the import again.`);
      await store.write(
        draft,
        vectors.map((vector, at) => vectorPart([batch[at] ?? '', vector])),
        how.signal,
      );
    }
  }

  await embed(missing);
  // On a server of one's own, a name may have come to stand for another model.
  dimensions ??= [...kept.values()].at(-1)?.length;
  const reusable = [...kept].filter(([, { length }]) => length === dimensions);
  await embed([...kept].flatMap(([hash, { length }]) => (length === dimensions ? [] : hash)));
  await store.write(draft, reusable.map(vectorPart), how.signal);
  return { dimensions: dimensions ?? null, embedded: texts.size - reusable.length, reused: reusable.length };
}

export async function saveCatalog(store: CatalogStore, contents: Contents, how: Saving): Promise<Saved> {
  const { about, services, documents = [] } = contents;
  const { name, embedder, signal } = how;
  const passages = passagesOf(contents);
  const counts = { services: services.length, documents: documents.length };
  const draft = store.startDraft({ name, about, ...counts, embedder: embedder?.name ?? null });

  const meanings = embedder ? meaningsOf(services, passages) : [];
  const { dimensions, ...vectors } = embedder
    ? await writeVectors(store, draft, meanings, embedder, how)
    : { dimensions: null, embedded: 0, reused: 0 };
  const places = JSON.stringify(meanings.map(({ text: _, ...meaning }) => meaning));
  await store.write(draft, [...partsOf(contents, passages), ['whole', 'meanings', places]], signal);
  store.publish(draft, name, dimensions);
  await store.sweep();
  return { passages: passages.length, ...vectors };
}
