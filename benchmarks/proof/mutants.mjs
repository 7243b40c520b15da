// Checks what the guard said of a mutant, by writing it into the file and running the whole suite cold.
import { parseSync } from 'oxc-parser';
import { node } from '../processes.mjs';
import { digest } from '../truth/cache.mjs';
import { writeOnly } from './changes.mjs';
import { RUNNERS } from './packages.mjs';
import { kept } from './shelves.mjs';

/** A suite takes a few seconds, so a mutant that needs longer never ends, and that is a failure. */
const LIMIT_SECONDS = 40;
/** Only whether the suite fails is of interest. */
const BAIL = { node: [], vitest: ['--bail=1'], jest: ['--bail'] };

function mutated(text, { line, column, end_line, end_column, original, replacement }) {
  const lines = text.split('\n');
  const offset = (number) => lines.slice(0, number - 1).reduce((sum, each) => sum + each.length + 1, 0);
  const [start, end] = [offset(line) + column, offset(end_line) + end_column];
  const replaced = text.slice(start, end);
  // A verdict gives only the start of a long original.
  const inPlace = original.endsWith('…') ? replaced.startsWith(original.slice(0, -1)) : replaced === original;
  return { text: text.slice(0, start) + replacement + text.slice(end), inPlace };
}

function mutantsOf({ change, verdict }) {
  return (verdict.changedLines?.files ?? []).flatMap(({ path, lines }) =>
    lines
      .flatMap(({ breaks = [] }) => breaks)
      .filter(({ outcome }) => outcome === 'noticed' || outcome === 'unnoticed')
      .map((tried) => {
        const { text, inPlace } = mutated(change.code[path], tried);
        const files = { ...change.code, ...change.tests, [path]: text };
        return { ...tried, change, path, files, inPlace, key: digest(change.repository.spec, files) };
      }),
  );
}

/** Half are unnoticed ones, as far as there are any. Their digests choose them, so the same verdicts give the same sample. */
export function drawMutants(judged, count) {
  const distinct = new Map(judged.flatMap(mutantsOf).map((mutant) => [mutant.key, mutant]));
  const all = [...distinct.values()].toSorted((a, b) => a.key.localeCompare(b.key));
  const [noticed, unnoticed] = ['noticed', 'unnoticed'].map((outcome) => all.filter((each) => each.outcome === outcome));
  const some = unnoticed.slice(0, Math.max(Math.ceil(count / 2), count - noticed.length));
  return [...some, ...noticed.slice(0, count - some.length)];
}

/** In words, or undefined if the guard was right. */
export async function mistakeAbout({ change, path, files, key, outcome, inPlace }) {
  if (!inPlace) return 'its range does not hold the original text';
  if (parseSync(path, files[path]).errors.length > 0) return 'it does not parse';
  const { fails } = await kept('suites', key, async () => {
    writeOnly(change.dir, files);
    const { runner } = change.repository;
    const { status } = await node(change.dir, [...RUNNERS[runner].cold, ...BAIL[runner]], { limit: LIMIT_SECONDS });
    return { fails: status !== 0 };
  });
  if (fails === (outcome === 'noticed')) return undefined;
  return fails ? 'the suite fails' : 'the suite passes';
}
