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

export async function withEdit(dir, change, work) {
  const path = join(dir, change.file);
  const source = readFileSync(path, 'utf8');
  if (digest(source) !== change.source) throw new Error(`${path} is not the file for which the case was drawn`);
  writeFileSync(path, mutated(source, change));
  try {
    return await work();
  } finally {
    writeFileSync(path, source);
  }
}
