// Changes of a commit's size: one source file of each package is taken as newly written, with the tests that it has.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../../tools/scratch.mjs';
import { digest } from '../truth/cache.mjs';
import { folderOf, make } from './packages.mjs';

const USUAL_LINES = 80;
const isSource = (path) => /\.[jt]s$/.test(path) && !/test|spec|\.d\.ts$|config\.js$/.test(path);

/** The file whose length is nearest to the usual one, in a repository that lacks it. This needs the network. */
export function newModuleOf(original) {
  const [{ path, text }] = git(folderOf(original), 'ls-files')
    .split('\n')
    .filter(isSource)
    .map((file) => ({ path: file, text: readFileSync(join(folderOf(original), file), 'utf8') }))
    .toSorted((a, b) => distanceOf(a) - distanceOf(b));
  const repository = { ...original, name: `${original.name}-unwritten`, leave: [...(original.leave ?? []), path] };
  make(repository);
  const id = `${original.name}, ${path}`;
  return { id, repository, dir: folderOf(repository), code: { [path]: text }, tests: {}, key: digest(original.spec, path) };
}

const distanceOf = ({ text }) => Math.abs(text.split('\n').length - USUAL_LINES);
