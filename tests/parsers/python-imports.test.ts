// @module-tag outer
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { python } from '@oguard/python';
import { expect, test } from 'vitest';
import { cases, madeOf } from '../support/random-input.ts';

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
