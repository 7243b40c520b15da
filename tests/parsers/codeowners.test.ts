import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ownersOf, readOwners } from '../../libs/guard/drift/src/owners.ts';
import { git } from '../../tools/scratch.mjs';
import { cases, scratch } from '../support/random-input.ts';

const dir = scratch();

test('CODEOWNERS patterns match what git matches with them, and the last one wins', () => {
  git(dir, 'init', '--quiet');
  const paths = ['a.js', 'a.md', 'docs/a.md', 'docs/deep/a.js', 'src/docs/a.md', 'src/a b/a.js', 'src/.hidden/a.js'];
  const ignoredBy = (pattern) => {
    writeFileSync(join(dir, '.gitignore'), pattern);
    return execFileSync('sh', ['-c', 'git check-ignore -- "$@" || true', 'sh', ...paths], { cwd: dir, encoding: 'utf8' }).split(
      '\n',
    );
  };
  const patterns = ['*', '*.js', '/a.js', 'a.md', 'docs', 'docs/', '/docs/', 'src/docs', '**/deep', 'src/**/a.js', 'a\\ b/'];
  const matched = new Map(patterns.map((pattern) => [pattern, ignoredBy(pattern)]));
  const entry = fc.tuple(fc.constantFrom(...patterns), fc.subarray(['@a', '@org/b', 'c@example.com']));
  const ending = fc.constantFrom('\n', '\r\n', ' # @nobody\n', '\n\n# * @nobody\n', '\n[Section]\n');
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 4 }), ending, (entries, end) => {
      const text = entries.map(([pattern, owners]) => [pattern, ...owners].join(' \t') + end).join('');
      const read = readOwners({ baseline: { files: new Set(['CODEOWNERS']) }, before: () => text });
      for (const path of paths)
        expect(ownersOf(read, path)).toEqual(entries.findLast(([pattern]) => matched.get(pattern).includes(path))?.[1] ?? []);
    }),
    cases(200),
  );
});
