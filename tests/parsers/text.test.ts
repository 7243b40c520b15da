// Git's output, history files, imports, test references and goals.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Trees } from '@oguard/git';
import { HOSTS } from '@oguard/hosts';
import { linesFrom } from '@oguard/os';
import { python } from '@oguard/python';
import { digest } from '@oguard/util';
import { expect, test } from 'vitest';
import { suggestKind } from '../../libs/guard/contract/src/intent.ts';
import { scanFile } from '../../libs/guard/impact/src/imports/scan.ts';
import { parseTestRef, testsMatching } from '../../libs/guard/planner/src/tests/references.ts';
import { readBatch } from '../../libs/guard/promises/src/history/reader.ts';
import { git } from '../../tools/scratch.mjs';
import { cases, madeOf, scratch, someCase } from './support.ts';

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

test('lines are streamed whole, across any chunk and in any script', () => {
  const path = join(dir, 'lines');
  const line = fc.tuple(fc.constantFrom('a', 'é', '日', '\r'), fc.constantFrom(0, 1, 87_381, 131_072, 262_143, 300_000));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 4 }), (shapes) => {
      const lines = shapes.map(([character, length]) => character.repeat(length));
      writeFileSync(path, lines.map((each) => `${each}\n`).join(''));
      expect(Array.from(linesFrom(path, 0), ({ text }, index) => text === lines[index])).toEqual(lines.map(() => true));
    }),
    cases(40),
  );
});

test.each([
  ['claude', (text) => ({ type: 'assistant', message: { content: [{ type: 'text', text }] } })],
  [
    'codex',
    (text) => ({
      type: 'response_item',
      payload: { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] },
    }),
  ],
])("%s's history gives each message once, wherever its writes are cut", (host, recordOf) => {
  const path = join(dir, `${host}.jsonl`);
  const messages = fc.array(
    madeOf(['é', '日', '\n', '"', '}', '\u2028']).map((rest) => `I will run the tests ${rest}`),
    { maxLength: 5 },
  );
  fc.assert(
    fc.property(messages, fc.array(fc.nat(700)), fc.constantFrom('\n', '\r\n'), (texts, cuts, end) => {
      const bytes = Buffer.from(texts.map((text) => JSON.stringify(recordOf(text)) + end).join(''));
      writeFileSync(path, '');
      let [cursor, written] = [undefined, 0];
      const batches = [...cuts.toSorted((a, b) => a - b), bytes.length + 700].map((cut) => {
        appendFileSync(path, bytes.subarray(written, (written = cut)));
        const batch = readBatch(HOSTS.get(host).history, path, cursor);
        cursor = batch.cursor;
        return batch;
      });
      expect(batches.flatMap(({ faults }) => faults)).toEqual([]);
      expect(batches.flatMap(({ records }) => records.map(({ text }) => text))).toEqual(texts);
    }),
    cases(100),
  );
});

const ORACLE = `
import ast, json, sys
def names(node):
    if isinstance(node, ast.Import): return [each.name for each in node.names]
    if not isinstance(node, ast.ImportFrom): return []
    base = "." * node.level + (node.module or "")
    return [base if each.name == "*" else base + ("." if node.module else "") + each.name for each in node.names]
print(json.dumps([sorted(f"{node.lineno:03} {name}" for node in ast.walk(ast.parse(text)) for name in names(node)) for text in json.load(sys.stdin)]))`;

test("Python's imports are those that its own parser finds", () => {
  const module = madeOf(['.b', ' . c', '.é'], 2).map((rest) => `a${rest}`);
  const statement = fc
    .tuple(module, fc.constantFrom('', '.', '..', '...', '. '), fc.constantFrom('', ' as z'))
    .chain(([name, dots, alias]) =>
      fc.constantFrom(
        `import ${name}${alias}`,
        `import os, \\\n  ${name}${alias}; import re`,
        `from ${dots}${name} import x${alias}, y`,
        `from ${dots || '.'} import (\n  x,  # import no\n  y${alias},\n)`,
        `from ${dots}${name} import *`,
        `def f():\n  if True:\n    import ${name}`,
        `try: import ${name}\nexcept ImportError: pass`,
        `"""\nimport ${name}\n"""`,
        `# import ${name}`,
      ),
    );
  const sources = fc.sample(
    fc
      .tuple(fc.array(statement, { maxLength: 4 }), fc.constantFrom('\n', '\r\n'))
      .map(([all, end]) => `${all.join('\n')}\n`.replaceAll('\n', end)),
    cases(200),
  );
  const expected = JSON.parse(execFileSync('python3', ['-c', ORACLE], { input: JSON.stringify(sources), encoding: 'utf8' }));
  for (const [index, source] of sources.entries()) {
    const found = python.imports.scan('m.py', source).imports.filter(({ kind }) => !kind);
    const named = found.map(({ line, specifier }) => `${String(line).padStart(3, '0')} ${specifier}`);
    expect([source, named.toSorted((a, b) => (a < b ? -1 : 1))]).toEqual([source, expected[index]]);
  }
});

test("JavaScript's imports are found in every form, and not in comments or strings", () => {
  const real = (name) => [
    `import '${name}';`,
    `import type {\n  A${name.length} } from "${name}";`,
    `export * from '${name}';`,
    `export {} from '${name}';`,
    `require(\`${name}\`);`,
    `void import (\n'${name}');`,
    `let t: import('${name}').T;`,
  ];
  const decoys = ["// import 'no';", "/* require('no') */", `"import('no')";`, "`\nimport 'no';\n`;"];
  const statement = fc.tuple(fc.nat(6), fc.constantFrom('', ...decoys));
  fc.assert(
    fc.property(fc.array(statement, { maxLength: 5 }), fc.constantFrom('a.ts', 'a.tsx', 'a.vue'), (chosen, path) => {
      const names = chosen.map((_, index) => `./${'m'.repeat(index + 1)}`);
      const code = chosen.map(([form, decoy], index) => `${decoy}\n${real(names[index])[form]}`).join('\n');
      const { imports } = scanFile(path, path.endsWith('.vue') ? `<script lang="ts">\n${code}\n</script>` : code);
      expect(new Set(imports.map(({ specifier }) => specifier))).toEqual(new Set(names));
    }),
    cases(200),
  );
});

test("a test's file and title refer to it, and to no test with another title", () => {
  const title = madeOf(['keeps', ' ', 'Total', '::', '.', ' < ', ' > ', 'é', '1'], 4, 1);
  const file = madeOf(['a', '/b', ' c', '.d']).map((middle) => `src/f${middle}.test.ts`);
  fc.assert(
    fc.property(file, fc.uniqueArray(title, { minLength: 1, maxLength: 5 }), fc.constantFrom('', './'), (path, titles, start) => {
      const tests = titles.map((each) => ({ path: ['suite', each] }));
      expect(parseTestRef(start + path.replaceAll('/', '\\'))).toEqual({ file: path });
      for (const [index, each] of titles.entries()) {
        const ref = parseTestRef(`${start}${path}::${each}`);
        expect([ref.file, testsMatching(ref, tests)]).toEqual([path, [tests[index]]]);
      }
    }),
    cases(200),
  );
});

test('a goal suggests its kind in any letter case and after any courtesy, and two that disagree suggest none', () => {
  const VERBS = {
    fix: 'bugfix',
    add: 'feature',
    rename: 'refactor',
    optimise: 'improvement',
    migrate: 'migration',
    bump: 'maintenance',
  };
  const clause = fc
    .tuple(
      fc.constantFrom(...Object.keys(VERBS)),
      fc.constantFrom('', 'please ', 'We need to ', '  '),
      fc.constantFrom('the cart', '`total()`', 'café prices'),
    )
    .chain(([verb, before, subject]) =>
      someCase(verb).map((typed) => ({ text: `${before}${typed} ${subject}`, kind: VERBS[verb] })),
    );
  fc.assert(
    fc.property(
      fc.array(clause, { minLength: 1, maxLength: 3 }),
      fc.constantFrom(' and ', ', then ', '. ', '; ', '.\n', '\r\n- '),
      (clauses, joint) => {
        const agree = clauses.every(({ kind }) => kind === clauses[0].kind);
        const goal = clauses.map(({ text }) => text).join(joint);
        expect([suggestKind(goal), suggestKind(`perf(cart): ${goal}`)]).toEqual([
          agree ? clauses[0].kind : 'discovery',
          'improvement',
        ]);
      },
    ),
    cases(200),
  );
});
