/** The texts of a catalogue that are embedded. They are short, since one vector blurs a long text. */
import { createHash } from 'node:crypto';
import type { ChunkType } from '../../core/catalog.ts';
import type { Service } from '../../core/service.ts';
import { cut } from '../../core/text.ts';
import type { Passage } from '../chunks.ts';
import { withoutLinks } from '../text/fold.ts';
import { split } from '../text/split.ts';

/** About what a small sentence model reads. */
const WINDOW_CHARACTERS = 450;

export interface Meaning {
  /** Of the text, so that a text that has not changed is not embedded again. */
  hash: string;
  type: ChunkType;
  /** The position of the service that it describes, or -1. */
  owner: number;
  /** The position of the passage that it is part of, or -1 when it stands for the whole service. */
  passage: number;
}

export type MeaningText = Meaning & { text: string };

export const hashOf = (text: string): string => createHash('sha256').update(text).digest('base64url').slice(0, 22);

/** Official titles are full of capitals, and a tokenizer cuts such words into scraps that mean little. */
export const forEmbedding = (text: string): string =>
  withoutLinks(text).normalize('NFC').toLowerCase().replace(/\s+/g, ' ').trim();

/** Lists of requirements, offices and phones say little about what a service is for, so they are found by their words. */
export function meaningsOf(services: Service[], passages: Passage[]): MeaningText[] {
  const all = (texts: string[], place: Omit<Meaning, 'hash'>) =>
    [...new Set(texts)].filter(Boolean).map((text) => ({ text, hash: hashOf(text), ...place }));
  const titled = (title: string, body: string) =>
    [title, body]
      .map((text) => cut(forEmbedding(text), WINDOW_CHARACTERS))
      .filter(Boolean)
      .join('. ');

  const ofServices = services.flatMap(({ name, description = '', variations = [] }, owner) => {
    const others = variations.filter((variation) => variation.name !== name);
    const ofVariations = others.map((variation) => titled(name, variation.name));
    return [
      ...all([titled(name, ''), titled(name, description)], { type: 'servicio_principal', owner, passage: -1 }),
      ...all(ofVariations, { type: 'variacion_servicio', owner, passage: -1 }),
    ];
  });
  const ofPassages = passages.flatMap(({ type, title, body, owner }, passage) => {
    if (type !== 'documento' && type !== 'pregunta_respuesta') return [];
    const windows = split(body, WINDOW_CHARACTERS).map((window) => titled(title, window));
    return all(type === 'documento' ? windows : [titled(title, ''), ...windows], { type, owner, passage });
  });
  return [...ofServices, ...ofPassages];
}
