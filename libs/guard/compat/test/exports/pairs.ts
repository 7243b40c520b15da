import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { comparePackage } from '../../src/exports/compare/package.ts';
import { filesInMemory } from '../../src/exports/compiler/file-set.ts';
import { Side } from '../../src/exports/compiler/side.ts';
import { Workspace } from '../../src/exports/compiler/workspace.ts';

const FOLDER = join(import.meta.dirname, '../../../../../fixtures/api');

const USUAL = {
  'package.json': '{ "name": "pkg", "exports": "./index.ts" }',
  'tsconfig.json': '{ "compilerOptions": { "strict": true, "lib": ["es2022"] } }',
};

/** The format is described in fixtures/api/README.md. */
function parsePair(block) {
  const [header, ...lines] = block.trimEnd().split('\n');
  const [, label, names, title] = /^(\w+) ?(.*?) \| (.*)$/.exec(header);
  const pair = { title, label, names: names ? names.split(', ') : [], before: {}, now: {}, built: [], consumer: '' };
  let path = 'index.ts';
  for (const line of lines) {
    const [mark, text] = [line[0], `${line.slice(2)}\n`];
    if (mark === '@') path = text.trim();
    else if (mark === '%') pair.built.push(text.trim().split(' '));
    else if (mark === '>') pair.consumer += text;
    else
      for (const side of [mark !== '+' && pair.before, mark !== '-' && pair.now])
        if (side) side[path] = (side[path] ?? '') + text;
  }
  return { ...pair, before: { ...USUAL, ...pair.before }, now: { ...USUAL, ...pair.now } };
}

export const PAIRS = readdirSync(FOLDER)
  .filter((name) => name.endsWith('.pairs'))
  .flatMap((name) => readFileSync(join(FOLDER, name), 'utf8').split(/^## /m).slice(1).map(parsePair));

const parsed = new Map();

export const sideOf = (files, folder = '.', root = '/nowhere/repo') =>
  new Side(new Workspace(root, filesInMemory(files)), folder, parsed);

export const compare = (before, now, folder = '.', root?: string) =>
  comparePackage(sideOf(before, folder, root), sideOf(now, folder, root));

/** Compares two versions of a package that is one file. */
export const compareSource = (before, now) => compare({ ...USUAL, 'index.ts': before }, { ...USUAL, 'index.ts': now });
