import { join } from 'node:path';
import { readText } from '@oguard/os';
import { isCode, languageOf } from '@oguard/util';
import { commonDirOf } from '../repository/layout.ts';
import { git } from '../run-git.ts';

const FILTER = /^[^#\n]*\sfilter=(?!lfs\b)/m;

/** The source files that git stores in another form, such as an encrypted one. Git is asked only if an attribute names a filter. */
export function filteredSources(root: string, paths: string[]): string[] {
  const attributes = [
    join(commonDirOf(root), 'info', 'attributes'),
    ...paths.filter((path) => path.endsWith('.gitattributes')).map((path) => join(root, path)),
  ];
  if (!attributes.some((file) => FILTER.test(readText(file) ?? ''))) return [];
  const sources = paths.filter((path) => isCode(path) || languageOf(path));
  const answers = git(root, ['check-attr', '-z', '--stdin', 'filter'], { input: sources.map((path) => `${path}\0`).join('') });
  return [...answers.matchAll(/([^\0]*)\0filter\0([^\0]*)\0/g)]
    .filter(([, , filter]) => !/^(unspecified|unset|set|lfs)$/.test(filter!))
    .map(([, path]) => path!);
}
