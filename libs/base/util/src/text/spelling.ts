// Matches a mistyped word to the one that was meant.

/** The candidate with the fewest edits from the word, if any is close. */
export function nearest(word: string, candidates: string[]): string | undefined {
  const scored = candidates.map((candidate) => ({ candidate, edits: editDistance(word.toLowerCase(), candidate.toLowerCase()) }));
  const best = scored.toSorted((a, b) => a.edits - b.edits)[0];
  return best && best.edits <= Math.max(2, word.length / 3) ? best.candidate : undefined;
}

/** Advice for a word that is not among the valid ones. */
export function choose(given: string, valid: readonly string[], flag?: string): string {
  const close = nearest(given, [...valid]);
  return close ? `Did you mean ${flag ? `${flag} ${close}` : close}?` : `Use one of: ${valid.join(', ')}.`;
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) next.push(Math.min(next[j]! + 1, row[j + 1]! + 1, row[j]! + (a[i] === b[j] ? 0 : 1)));
    row = next;
  }
  return row[b.length]!;
}

/** The known name that differs from the given one in letter case at most, or else the given one. */
export const inKnownCase = (given: string, known: string[]): string =>
  known.includes(given) ? given : (known.find((name) => name.toLowerCase() === given.toLowerCase()) ?? given);
