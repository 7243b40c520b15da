// The drawn cases, the order in which they are taken, and how one is written into a repository.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../truth/cache.mjs';
import { mutated } from './mutations.mjs';

export const CASES_FILE = join(import.meta.dirname, 'cases.jsonl');

export const casesOf = (repo) =>
  readFileSync(CASES_FILE, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter((each) => each.repo === repo)
    .map((each) => ({ ...each, id: digest(each) }));

/**
 * Gives `count` of the cases to `measure`, which may answer `false` to have the next one in its place. The second of every three
 * is outside a function's body, for as long as there are both.
 */
export async function takeFirst(cases, count, measure) {
  const [body, outside] = ['body', 'outside'].map((place) => cases.filter((each) => each.place === place));
  for (let taken = 0; taken < count;) {
    const next = taken % 3 === 1 ? (outside.shift() ?? body.shift()) : (body.shift() ?? outside.shift());
    if (!next) return;
    if ((await measure(next)) !== false) taken++;
  }
}

export const withEdit = (dir, change, work) => withEdits(dir, [change], work);

/** The changes must not overlap. */
export async function withEdits(dir, changes, work) {
  const files = [...Map.groupBy(changes, ({ file }) => join(dir, file))].map(([path, own]) => {
    const source = readFileSync(path, 'utf8');
    if (own.some((change) => digest(source) !== change.source))
      throw new Error(`${path} is not the file for which the case was drawn`);
    // The last goes first, so that the places of the others still hold.
    return { path, source, edited: own.toSorted((a, b) => b.start - a.start).reduce(mutated, source) };
  });
  for (const { path, edited } of files) writeFileSync(path, edited);
  try {
    return await work();
  } finally {
    for (const { path, source } of files) writeFileSync(path, source);
  }
}
