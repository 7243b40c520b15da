// Changes to the names of files, and changes that span files. An operator is given a path, the text of every file by its path,
// and `pick`. It gives the steps of its edit, or none where it does not apply.
import { basename, dirname, join } from 'node:path';

const withStem = (path, change) => join(dirname(path), basename(path).replace(/^[^.]+/, change));
const otherCase = (stem) => (stem === stem.toLowerCase() ? stem.toUpperCase() : stem.toLowerCase());
const literal = (text) => text.replace(/\W/g, '\\$&');

/** The last match comes first, so that no step shifts the offset of a later one. */
function replaceEverywhere(texts, pattern, now) {
  return [...texts]
    .filter(([path]) => /\.(js|tsx?|vue|svelte|css|html|pug)$/.test(path))
    .flatMap(([path, text]) => [...text.matchAll(pattern)].map((match) => ({ path, at: match.index, was: match[0], now })))
    .toReversed();
}

function renameWithImports(path, texts) {
  const [stem, ...suffixes] = basename(path).split('.');
  const name = [stem, ...suffixes.slice(0, -1)].join('.');
  const inPath = new RegExp(`(?<=[./@]/([\\w-]+/)*)(?=${literal(name)}(\\.\\w+)?['"])`, 'g');
  const imports = replaceEverywhere(texts, inPath, 'new-');
  return imports.length > 0 ? [...imports, { path, to: withStem(path, 'new-$&') }] : [];
}

function renameVariable(path, texts, pick) {
  const declared = texts.get(path).match(/(?<=\b(const|var|let|function|class) )\w{3,}/g);
  if (!declared) return [];
  const name = pick(declared);
  const scope = pick([texts, new Map([[path, texts.get(path)]])]);
  return replaceEverywhere(scope, new RegExp(`(?<![\\w/'"-]|\\w\\.)${name}(?![\\w'"-])`, 'g'), `${name}2`);
}

export const RENAMES = {
  'rename a file': (path) => [{ path, to: withStem(path, '$&-old') }],
  'rename a file and its imports': renameWithImports,
  'change the case of a name': (path) => [{ path, to: withStem(path, otherCase) }],
  'move a file': (path) => [{ path, to: join(dirname(path), 'shared', basename(path)) }],
  'delete a file': (path) => [{ path, deleted: true }],
  'copy a file': (path, texts) => (texts.get(path) ? [{ path: withStem(path, '$&-copy'), now: texts.get(path) }] : []),
  'rename a variable': renameVariable,
};
