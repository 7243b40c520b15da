import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Trees } from '@oguard/git';
import { digest } from '@oguard/util';
import { expect, test } from 'vitest';
import { git } from '../../tools/scratch.mjs';
import { cases, madeOf, scratch } from '../support/random-input.ts';

const dir = scratch();

test("git's account of a change names every file and every new line, whatever they hold", () => {
  const root = join(dir, 'repository');
  mkdirSync(root);
  git(root, 'init', '--quiet');
  const name = madeOf(['a', ' ', '-', 'é', '"', '\\', '\t', '\n', ':', '*'], 3, 1);
  const lines = fc.array(fc.constantFrom('same', '@@ -1 +1,9 @@', 'diff --git a/a b/a', 'index 1..2', '', '--- a'), {
    maxLength: 5,
  });
  const files = fc.uniqueArray(fc.tuple(name, fc.option(lines), fc.option(lines)), { selector: ([path]) => path, maxLength: 6 });
  fc.assert(
    fc.property(files, (all) => {
      const trees = new Trees(root);
      // Each file has lines of its own, so that git sees no rename. `new` is in the second version alone.
      const textOf = (index, own, mark) => [...own.flatMap((line) => [line, mark]), digest(index).repeat(20), ''].join('\n');
      const [before, after] = ['old', 'new'].map((mark, side) => {
        for (const [index, [path, ...sides]] of all.entries())
          if (sides[side]) writeFileSync(join(root, path), textOf(index, sides[side], mark));
        const tree = trees.worktree();
        for (const [path] of all) rmSync(join(root, path), { force: true });
        return tree;
      });
      const changes = new Map(trees.changes(before, after).map((change) => [change.path, change]));
      for (const [index, [path, was, is]] of all.entries()) {
        const status =
          was && is ? (was.length + is.length > 0 ? 'modified' : undefined) : was ? 'deleted' : is ? 'added' : undefined;
        expect(changes.get(path)?.status).toBe(status);
        const text = is ? textOf(index, is, 'new') : undefined;
        expect(trees.read(after, path)).toBe(text);
        const added = changes.get(path)?.added.flatMap(([first, last]) => text.split('\n').slice(first - 1, last)) ?? [];
        expect(added.filter((line) => line === 'new')).toHaveLength(is?.length ?? 0);
      }
    }),
    cases(15),
  );
});
