// The sets of pairs, and the two changes of each pair. docs/contributing/benchmarks.md gives the form of a pair.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { applyOnly } from '../tasks/edits.mjs';
import { digest } from '../truth/cache.mjs';
import { folderOf } from './packages.mjs';

const SETS_FOLDER = join(import.meta.dirname, 'sets');

async function pairsIn(path) {
  if (!statSync(path).isDirectory()) return (await import(pathToFileURL(path).href)).default;
  const files = readdirSync(path).toSorted();
  return (await Promise.all(files.map((file) => pairsIn(join(path, file))))).flat();
}

/** Each file or folder in sets/ is a set. Gives their pairs by the set's name. */
export async function loadSets() {
  const sets = {};
  for (const entry of readdirSync(SETS_FOLDER).toSorted())
    sets[basename(entry, '.mjs')] = await pairsIn(join(SETS_FOLDER, entry));
  return sets;
}

/** The text at HEAD, or '' for a new file. */
const committed = (dir, path) => spawnSync('git', ['show', `HEAD:${path}`], { cwd: dir, encoding: 'utf8' }).stdout;

function testText({ call, quote, indent, end }, title, body, options) {
  const name = title.includes(quote) ? JSON.stringify(title) : quote + title + quote;
  const start = [name, options, body.includes('await ') ? 'async () => {' : '() => {'].filter(Boolean).join(', ');
  return `${call}(${start}\n${body.replaceAll(/^(?=.)/gm, indent)}\n})${end}`;
}

function testFileText(dir, { repository, criteria, testFile, imports, tests = [], moreTests = {}, testOptions }) {
  const cases = [...tests.map((body, index) => [criteria[index], body]), ...Object.entries(moreTests)];
  const before = committed(dir, testFile).trimEnd() || repository.tests.head;
  const head = [before, imports].filter(Boolean).join('\n');
  return `${[head, ...cases.map(([title, body]) => testText(repository.tests, title, body, testOptions))].join('\n\n')}\n`;
}

/** `side` is 'sloppy' or 'twin'. `code` and `tests` hold the new text of each file, and `key` names all that is judged. */
export function changeOf(pair, side) {
  const own = { ...pair, ...pair[side] };
  const { repository, kind, goal, criteria, constraints = [], prove = [], testFile, what } = own;
  const dir = folderOf(repository);
  const code = {};
  const read = (path) => code[path] ?? committed(dir, path);
  for (const { file, change } of [...(pair.code ?? []), ...(pair[side].code ?? [])]) code[file] = change(read(file), read);
  const tests = testFile ? { [testFile]: testFileText(dir, own) } : {};
  const task = { kind, goal, criteria, constraints, prove };
  const key = digest(repository.spec, task, code, tests);
  return { id: pair.id, flaw: pair.flaw, side, what, repository, dir, task, code, tests, key };
}

/** Makes these files the only change. */
export const writeOnly = (dir, files) =>
  applyOnly(
    dir,
    Object.entries(files).map(([file, text]) => ({ file, change: () => text })),
  );

export const apply = ({ dir, code, tests }) => writeOnly(dir, { ...code, ...tests });
