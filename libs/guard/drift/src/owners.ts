// Reads CODEOWNERS.
import { matcher } from '@oguard/util';
import { linesOf, type Diff } from './diff.ts';

export interface Ownership {
  pattern: string;
  owners: string[];
  file: string;
  line: number;
}

/** The baseline's CODEOWNERS, from the first place in which GitHub or GitLab looks. */
export function readOwners(diff: Diff): Ownership[] {
  const file = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS', '.gitlab/CODEOWNERS'].find((path) =>
    diff.baseline.files.has(path),
  );
  return linesOf(file ? diff.before(file)! : '').flatMap(({ line, text }) => {
    const [pattern, ...owners] = text.replace(/(^|\s)#.*/, '').match(/(\\.|\S)+/g) ?? [];
    return pattern === undefined || /^\^?\[/.test(pattern)
      ? []
      : [{ pattern: pattern.replace(/\\(.)/g, '$1'), owners, file: file!, line }];
  });
}

/** The last entry that matches wins. Unlike in `.gitignore`, `docs/*` does not reach into the folders below. */
export function ownersOf(entries: Ownership[], path: string): string[] {
  const matches = ({ pattern }: Ownership): boolean => {
    const glob = /\/./.test(pattern) ? pattern.replace(/^\//, '') : `**/${pattern}`;
    return pattern.endsWith('/*') ? matcher([glob, `!${glob}/*`])(path) : matcher([glob])(path);
  };
  return entries.findLast(matches)?.owners ?? [];
}
