// Draws the faults and the harmless edits into cases.jsonl. It runs neither the guard nor a test, so neither can sway the choice.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseSync } from 'oxc-parser';
import { git } from '../../tools/scratch.mjs';
import { digest } from '../truth/cache.mjs';
import { CASES_FILE } from './cases.mjs';
import { addition, changesIn, faultsAt, harmlessAt, mutated } from './mutations.mjs';
import { SUBJECTS } from './subjects.mjs';

const SEED = 2;
/** More faults than are needed, as a suite lets some of them pass. */
const COUNTS = { fault: { body: 130, outside: 60 }, harmless: { body: 20, outside: 7 } };
const OPERATORS = { fault: faultsAt, harmless: harmlessAt };
// zod's forty translations of one message table would otherwise take a large share of the draws.
const NOT_SOURCE = /\/(tests|__tests__|benchmarks|locales)\/|\.spec\./;

/** Each holder is as likely as any other. One is drawn again only when all have been drawn. */
function* drawn(label, holders) {
  let draws = 0;
  const take = (list) => {
    const number = createHash('sha256').update(`${SEED} ${label} ${draws++}`).digest().readUInt32BE();
    return list.splice(number % list.length, 1)[0];
  };
  for (let left = holders; left.length > 0; left = left.filter(({ changes }) => changes.length > 0))
    for (const round = [...left]; round.length > 0;) {
      const { file, source, changes } = take(round);
      const change = take(changes);
      if (parseSync(file, mutated(source, change)).errors.length > 0) continue;
      yield { file, line: source.slice(0, change.start).split('\n').length, ...change, source: digest(source) };
    }
}

function* casesOf(repo, sources, kind, place) {
  const label = `${repo} ${kind} ${place}`;
  const holders = sources.flatMap(({ file, source }) =>
    changesIn(file, source, OPERATORS[kind])[place].map((changes) => ({ file, source, changes })),
  );
  yield* drawn(label, holders);
  if (kind !== 'harmless' || place !== 'outside') return;
  yield* drawn(
    label,
    sources.map((each) => ({ ...each, changes: [addition(each.source)] })),
  );
}

const lines = [];
for (const [repo, subject] of Object.entries(SUBJECTS)) {
  const dir = subject.original();
  const sources = git(dir, 'ls-files')
    .split('\n')
    .filter((file) => /(^|\/)src\/.*\.tsx?$/.test(file) && !NOT_SOURCE.test(file))
    .map((file) => ({ file, source: readFileSync(join(dir, file), 'utf8') }));
  for (const [kind, counts] of Object.entries(COUNTS))
    for (const [place, count] of Object.entries(counts))
      for (const each of casesOf(repo, sources, kind, place).take(count))
        lines.push(`${JSON.stringify({ repo, kind, place, ...each })}\n`);
}
writeFileSync(CASES_FILE, lines.join(''));
