import { wordsOf } from '../text/fold.ts';
import { STOP_WORDS } from '../text/stop-words.ts';

const isLink = (word: string) => word.length <= 3 && Object.values(STOP_WORDS).some((words) => words.has(word));
const mainWords = (name: string) => wordsOf(name).filter((word) => !isLink(word));

/** The institutions that a user means: by acronym or whole name, else by its initials or some of its words. */
export function institutionsNamed(wanted: string, institutions: string[], acronyms: Record<string, string>): string[] {
  const asked = mainWords(wanted);
  if (asked.length === 0) return [];
  const abbreviated = institutions.filter(
    (name) => Object.hasOwn(acronyms, name) && wordsOf(acronyms[name] ?? '').join('') === wordsOf(wanted).join(''),
  );
  if (abbreviated.length > 0) return abbreviated;
  const named = institutions.map((name) => ({ name, words: mainWords(name) }));
  const tests: ((words: string[]) => boolean)[] = [
    (words) => words.join(' ') === asked.join(' '),
    (words) => asked.every((word) => words.includes(word)),
    (words) => words.length > 1 && words.map((word) => word[0]).join('') === asked.join(''),
    (words) => asked.every((start) => words.some((word) => word.startsWith(start) && start.length > 3)),
  ];
  const matches = tests.map((test) => named.filter(({ words }) => test(words))).find((found) => found.length > 0);
  return matches?.map(({ name }) => name) ?? [];
}
