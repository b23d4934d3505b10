/** The SQuAD format of question-answering sets, such as XQuAD: articles, their paragraphs, and questions on each. */
import type { JsonObject } from '../../core/messages.ts';
import type { Document } from '../../core/service.ts';
import { paragraphsOf } from './documents.ts';
import { objectsIn } from './values.ts';

export const isArticle = ({ paragraphs }: JsonObject): boolean => typeof objectsIn(paragraphs)[0]?.context === 'string';

/** Only the paragraphs. The questions are for `catalog eval`, and must not be found by the search that they measure. */
export function documentOf({ title, paragraphs }: JsonObject): Document {
  const name = String(title ?? '').replaceAll('_', ' ');
  return {
    source: name,
    title: name,
    text: paragraphsOf(
      objectsIn(paragraphs)
        .map(({ context }) => context)
        .join('\n\n'),
    ),
  };
}

export const questionsOf = ({ paragraphs }: JsonObject): { question: string; paragraph: string }[] =>
  objectsIn(paragraphs).flatMap(({ context, qas }) =>
    objectsIn(qas).map(({ question }) => ({ question: String(question), paragraph: paragraphsOf(String(context)) })),
  );
