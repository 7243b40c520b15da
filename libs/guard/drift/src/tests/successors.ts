// Finds what each of the baseline's tests has become: first by its title and body, then by the words in it.
import type { TestOutline } from '@oguard/model';
import { groupBy } from '@oguard/util';
import { runs, titleOf } from './outline.ts';

type Successors = Map<TestOutline, TestOutline>;

/** Ways in which two tests can be the same, surest first. */
const KEYS: ((test: TestOutline, file: string) => string)[] = [
  (test, file) => `${file} ${titleOf(test)} ${test.body}`,
  (test) => `${test.path.at(-1)} ${test.body}`,
  (test, file) => `${file} ${test.body}`,
  (test) => test.body,
  (test, file) => `${file} ${titleOf(test)}`,
  (test, file) => `${file} ${test.path.at(-1)}`,
  (test) => titleOf(test),
];

/** The share of their names and values that two tests must have in common. */
const SIMILAR = 0.5;
/** A rewritten test is compared with this many new ones, and with any that share a word which at most this many have. */
const MOST_COMPARED = 200;

/** `fileOf` gives the path that an old test's file has now. */
export function findSuccessors(old: TestOutline[], now: TestOutline[], fileOf: (test: TestOutline) => string): Successors {
  const exact = matchByKeys(old, now, fileOf);
  const taken = new Set(exact.values());
  const similar = matchByWords(
    old.filter((test) => !exact.has(test)),
    now.filter((test) => !taken.has(test)),
  );
  return new Map([...exact, ...similar]);
}

function matchByKeys(old: TestOutline[], now: TestOutline[], fileOf: (test: TestOutline) => string): Successors {
  const successors: Successors = new Map();
  const free = new Set(now);
  for (const keyOf of KEYS) {
    const pools = groupBy(free, (test) => keyOf(test, test.file));
    for (const test of old.filter((each) => !successors.has(each))) {
      const pool: TestOutline[] = pools.get(keyOf(test, fileOf(test))) ?? [];
      // Of several, prefer one that runs if the old one did, and is skipped if it was.
      const alike = pool.findIndex((each) => runs(each) === runs(test));
      const [found] = pool.splice(Math.max(0, alike), 1);
      if (!found) continue;
      successors.set(test, found);
      free.delete(found);
    }
  }
  return successors;
}

function matchByWords(old: TestOutline[], now: TestOutline[]): Successors {
  const successors: Successors = new Map();
  const words = new Map([...old, ...now].map((test) => [test, new Set([...test.names, ...test.values])]));
  const places = new Map(now.map((test, index) => [test, index]));
  const free = new Set(now);
  const users = groupBy(
    now.flatMap((test) => [...words.get(test)!].map((word) => ({ word, test }))),
    ({ word }) => word,
  );
  const candidatesFor = (own: string[]): Set<TestOutline> => {
    const candidates = new Set<TestOutline>();
    for (const other of free) {
      candidates.add(other);
      if (candidates.size === MOST_COMPARED) break;
    }
    const sharingRareWords = own.map((word) => users.get(word) ?? []).filter(({ length }) => length <= MOST_COMPARED);
    for (const { test } of sharingRareWords.flat()) if (free.has(test)) candidates.add(test);
    return candidates;
  };
  const likeness = (own: string[], other: TestOutline): number => {
    const shared = own.filter((word) => words.get(other)!.has(word)).length;
    // A table holds many tests, so it need only contain this one.
    return shared / (other.cases === 1 ? own.length + words.get(other)!.size - shared : own.length);
  };
  for (const test of old) {
    const own = [...words.get(test)!];
    const [best] = [...candidatesFor(own)]
      .map((other) => ({ other, score: likeness(own, other) }))
      .filter(({ score }) => score >= SIMILAR)
      .toSorted((a, b) => b.score - a.score || places.get(a.other)! - places.get(b.other)!);
    if (!best) continue;
    successors.set(test, best.other);
    if (best.other.cases === 1) free.delete(best.other);
  }
  return successors;
}
