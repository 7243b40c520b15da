// Draws the faults and the harmless edits into cases.json. It runs neither the guard nor a test, so neither can sway the choice.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseSync } from 'oxc-parser';
import { git } from '../../tools/scratch.mjs';
import { repository } from '../measuring.mjs';
import { REPOSITORIES } from '../real-code.mjs';
import { changesByFunction, faultsAt, harmlessAt, mutated } from './mutations.mjs';

const SEED = 1;
const FAULTS = 20;
const HARMLESS = 6;
// zod's forty translations of one message table would otherwise take a large share of the draws.
const NOT_SOURCE = /\/(tests|__tests__|benchmarks|locales)\//;

/** Each function is as likely as any other, and is drawn at most once. */
function draw(name, label, count, changesAt) {
  const dir = repository(name);
  let draws = 0;
  const below = (limit) => createHash('sha256').update(`${SEED} ${name} ${label} ${draws++}`).digest().readUInt32BE() % limit;
  const functions = git(dir, 'ls-files')
    .split('\n')
    .filter((file) => /(^|\/)src\/.*\.tsx?$/.test(file) && !NOT_SOURCE.test(file))
    .flatMap((file) => {
      const source = readFileSync(join(dir, file), 'utf8');
      return changesByFunction(file, source, changesAt).map((changes) => ({ file, source, changes }));
    });
  const cases = [];
  while (cases.length < count) {
    const [{ file, source, changes }] = functions.splice(below(functions.length), 1);
    const change = changes[below(changes.length)];
    if (parseSync(file, mutated(source, change)).errors.length > 0) continue;
    cases.push({ file, line: source.slice(0, change.start).split('\n').length, ...change });
  }
  return cases;
}

const cases = Object.keys(REPOSITORIES).map((name) => [
  name,
  { faults: draw(name, 'faults', FAULTS, faultsAt), harmless: draw(name, 'harmless', HARMLESS, harmlessAt) },
]);
writeFileSync(join(import.meta.dirname, 'cases.json'), `${JSON.stringify(Object.fromEntries(cases), null, 2)}\n`);
