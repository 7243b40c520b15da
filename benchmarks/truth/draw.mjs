// Draws edits from a seed. It runs neither the guard nor a command of the project, so neither can sway the choice.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../../tools/scratch.mjs';
import { digest } from './cache.mjs';
import { LOCKFILE } from './checkout.mjs';
import { SETTINGS_FILE, TARGETS, TEST_FILE } from './operators.mjs';
import { RENAMES } from './renames.mjs';

const WEIGHTS = { source: 7, names: 4, templates: 3, configs: 3, data: 3, styles: 2, tests: 1 };
const KINDS = Object.entries(WEIGHTS).flatMap(([kind, weight]) => Array(weight).fill(kind));
const LARGEST_TEXT = 12_000;
/** A fault in a loop's header tends to hang a suite instead of failing it. */
const LOOP = /^\s*(for|while) \(/;

/** A binary or long file has no text here, so it is only ever renamed or deleted. */
function textsOf(dir) {
  const paths = git(dir, 'ls-files').split('\n');
  const textOf = (path) => {
    const bytes = readFileSync(join(dir, path));
    return bytes.length > LARGEST_TEXT || bytes.includes(0) ? '' : bytes.toString();
  };
  return new Map(paths.filter((path) => !LOCKFILE.test(path)).map((path) => [path, textOf(path)]));
}

const isOrdinary = (path) => !TEST_FILE.test(path) && !SETTINGS_FILE.test(path);
const lineAt = (text, offset) => text.slice(text.lastIndexOf('\n', offset) + 1);

/** Each operator of this kind that applies somewhere, with the places where it does, by file. */
function choicesOf(kind, texts) {
  const paths = [...texts.keys()].filter((path) => texts.get(path) && (['configs', 'tests'].includes(kind) || isOrdinary(path)));
  const placesIn = (path, part, pattern) => {
    const text = texts.get(path);
    const region = (part ?? /[^]*/).exec(text);
    const places = [...(region?.[0].matchAll(pattern) ?? [])].map(({ 0: was, index }) => ({
      path,
      at: region.index + index,
      was,
    }));
    return places.filter(({ at }) => !LOOP.test(lineAt(text, at)));
  };
  return TARGETS[kind].flatMap(({ files, part, operators }) =>
    Object.entries(operators).flatMap(([operator, [pattern, replace]]) => {
      const byFile = paths.filter((path) => files.test(path)).map((path) => placesIn(path, part, pattern));
      const found = byFile.filter((places) => places.length > 0);
      return found.length > 0 ? [{ operator, replace, found }] : [];
    }),
  );
}

function drawEdit(texts, pick) {
  const kind = pick(KINDS);
  if (kind === 'names') {
    const operator = pick(Object.keys(RENAMES));
    return { kind, operator, steps: RENAMES[operator](pick([...texts.keys()].filter(isOrdinary)), texts, pick) };
  }
  const choices = choicesOf(kind, texts);
  if (choices.length === 0) return { steps: [] };
  const { operator, replace, found } = pick(choices);
  const place = pick(pick(found));
  return { kind, operator, steps: [{ ...place, now: typeof replace === 'string' ? replace : replace(place.was, pick) }] };
}

/** No two edits are alike, and a smaller count gives the first edits of a larger one. The project must be unedited. */
export function draw({ name, dir }, seed, count) {
  const texts = textsOf(dir);
  let draws = 0;
  const pick = (list) => list[parseInt(digest(seed, name, draws++).slice(0, 8), 16) % list.length];
  const edits = new Map();
  for (let tries = 0; edits.size < count; tries++) {
    if (tries > count * 100) throw new Error(`${name} has too few places for ${count} edits`);
    const edit = drawEdit(texts, pick);
    if (edit.steps.length > 0) edits.set(digest(edit.steps), edit);
  }
  return [...edits.values()];
}
