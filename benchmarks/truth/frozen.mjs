// The edits of a seed with the truth of each, kept in seed-N.jsonl so that a change to an operator cannot move them.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const pathOf = (seed) => join(import.meta.dirname, `seed-${seed}.jsonl`);

function read(seed) {
  const lines = existsSync(pathOf(seed)) ? readFileSync(pathOf(seed), 'utf8').trim().split('\n') : [];
  return lines.map((line) => JSON.parse(line));
}

/** An empty list for a seed that is not frozen. */
export function frozenEdits(seed, name, sources) {
  const edits = read(seed).filter((edit) => edit.project === name);
  if (edits.some((edit) => edit.sources !== sources))
    throw new Error(`The files of ${name} are not those on which seed ${seed} was frozen. Remove its folder to make it again.`);
  return edits;
}

export function freeze(seed, project, sources, edits) {
  const others = read(seed).filter((edit) => edit.project !== project);
  const own = edits.map(({ kind, operator, fails, steps }) => ({ project, sources, kind, operator, fails, steps }));
  writeFileSync(pathOf(seed), [...others, ...own].map((edit) => `${JSON.stringify(edit)}\n`).join(''));
}
