/** One spelling for the letters that sound alike, since most misspellings are right by ear. */
const bySound = (word: string) =>
  word
    .replace(/c(?=[ei])|z/g, 's')
    .replace(/g(?=[ei])/g, 'j')
    .replace(/qu|k/g, 'c')
    .replace(/v/g, 'b')
    .replace(/ll/g, 'y')
    .replace(/(?<!c)h/g, '')
    .replace(/(.)\1/g, '$1');

/** Whether at most `edits` insertions, deletions, replacements or swaps turn the rest of `a` into the rest of `b`. */
function isWithin(edits: number, a: string, b: string, fromA = 0, fromB = 0): boolean {
  if (Math.abs(a.length - fromA - (b.length - fromB)) > edits) return false;
  let [i, j] = [fromA, fromB];
  for (; i < a.length && a[i] === b[j]; i++) j++;
  if (i >= a.length || j >= b.length) return true;
  if (edits === 0) return false;
  const next = (skipA: number, skipB: number) => isWithin(edits - 1, a, b, i + skipA, j + skipB);
  return next(1, 1) || next(1, 0) || next(0, 1) || (a[i] === b[j + 1] && a[i + 1] === b[j] && next(2, 2));
}

/** Returns a function that gives the known words nearest to a misspelt one. Longer words may be further off. */
export function speller(vocabulary: string[]): (word: string) => string[] {
  const known = vocabulary.filter((word) => !/\d/.test(word)).map((word) => ({ word, sound: bySound(word) }));
  return (typed) => {
    if (/\d/.test(typed)) return [];
    const heard = bySound(typed);
    const allowed = typed.length < 5 ? 0 : typed.length < 9 ? 1 : 2;
    for (let edits = 0; edits <= allowed; edits++) {
      const near = known.filter(({ word, sound }) => isWithin(edits, heard, sound) || isWithin(edits, typed, word));
      if (near.length > 0) return near.map(({ word }) => word);
    }
    return [];
  };
}
