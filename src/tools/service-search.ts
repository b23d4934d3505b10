import { FULL_RESULT_CHARACTERS, page, RESULT_CHARACTERS } from '../catalog/fit.ts';
import type { Found } from '../core/catalog.ts';
import type { ToolContext } from '../core/context.ts';
import { oneLine } from '../core/text.ts';
import type { InputOf } from './built-in.ts';
import { creditOf, referral } from './catalog-results.ts';

type Context = Pick<ToolContext, 'catalog' | 'signal'>;

const INSTITUTIONS_SHOWN = 20;

function resultOf<Hit>({ about, hits, degraded }: Found<Hit>, describe: (hit: Hit) => object, nothing: string) {
  const described = hits.map((hit) => ({ ...describe(hit), ...(hit.weak && { weak: true }) }));
  // Whoever asks for many results has the room for them.
  const { count, results } = page(
    described,
    0,
    hits.length,
    hits.length > 3 ? FULL_RESULT_CHARACTERS : RESULT_CHARACTERS,
  );
  const doubt = 'These match only weakly. Unless one is plainly what was asked for, say that you do not have it.';
  return {
    count,
    results,
    ...(count < hits.length && { left_out: `${hits.length - count} more did not fit.` }),
    ...(count === 0 && { note: `${nothing} ${referral(about)}` }),
    ...(count > 0 && hits.every(({ weak }) => weak) && { weak: true, note: `${doubt} ${referral(about)}` }),
    degraded,
    ...creditOf(about),
  };
}

export async function listServices(input: InputOf<'list_services'>, { catalog, signal }: Context) {
  const text = [input.nombre, input.keyword].join(' ').trim();
  const institution = input.institucion?.trim() || undefined;
  const found = await (await catalog()).findServices({ text, institution, limit: input.limit }, signal);
  const { institutions, total } = found;
  const nothing = institutions
    ? `No institution in the catalogue is called "${institution}". Try one of "institutions", or leave it out.`
    : total === 0
      ? 'This catalogue holds documents and no services: search it with ask_knowledge_base. If that fails too:'
      : 'No service in the catalogue matches.';
  const result = resultOf(
    found,
    ({ id, name, institution, description }) => ({
      service_id: id,
      name: oneLine(name, 300),
      institution: institution ?? null,
      summary: description && oneLine(description, 120),
    }),
    nothing,
  );
  const shown = institutions?.slice(0, INSTITUTIONS_SHOWN).map((name) => oneLine(name, 120));
  return { ...result, total, institutions: shown, institutions_total: institutions?.length };
}

export async function askKnowledgeBase({ question }: InputOf<'ask_knowledge_base'>, context: Context) {
  const catalog = await context.catalog();
  const found = await catalog.findPassages(question, context.signal);
  const profile = catalog.profile();
  const where = profile === 'qa' ? 'published question (the qa profile searches nothing else)' : 'passage';
  const nothing = `No ${where} in the catalogue matches.`;
  const result = resultOf(found, ({ text, source, service_id, type }) => ({ text, source, service_id, type }), nothing);
  return { ...result, profile };
}
