import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { adoptRuff } from '../src/ruff/adopt.ts';
import { RuffChecks } from '../src/ruff/checks.ts';
import { fixedBy } from '../src/ruff/config.ts';
import { ruff } from '../src/ruff/provider.ts';
import { unformattedIn } from '../src/ruff/reports.ts';
import { viewOf } from './view.ts';

const CONFIG = { 'pyproject.toml': '[tool.ruff]\nline-length = 100\n' };
const CODE = { 'src/a.py': '', 'tests/test_a.py': '', 'api/pyproject.toml': '', 'api/app/b.py': '' };
const hooks = (text) => ({ '.pre-commit-config.yaml': `repos:\n- repo: local\n  hooks:\n${text}` });

const checksOf = (files, root = '.', onDisk = {}) =>
  new RuffChecks(viewOf({ ...CODE, ...files }, onDisk)).of({
    root,
    nested: root === '.' ? ['api'] : [],
    venv: '.venv/bin/python',
  });
const linesOf = (...args: Parameters<typeof checksOf>) =>
  checksOf(...args).map(({ cwd, line }) => `${cwd}: ${line.replace(/ --(no-fix(-only)?|no-cache|diff)/g, '')}`);

describe('which calls a unit gets', () => {
  test.for([
    ['no sign of ruff', {}, []],
    ['a config', CONFIG, ['.: ruff check']],
    [
      'a config for the formatter that nothing enforces',
      { 'ruff.toml': '[format]\nquote-style = "single"\n' },
      ['.: ruff check'],
    ],
    ['only a nested config', { 'src/.ruff.toml': '' }, ['.: ruff check src']],
    [
      'a Makefile with variables, a fixer and a message',
      {
        ...CONFIG,
        Makefile:
          'RUFF := uv run ruff\r\nSRC = src\r\nlint: ## runs ruff check\r\n\t@echo ruff check tests\r\n\t$(RUFF) check $(SRC) \\\r\n\t  --ignore E501 -o out.txt\r\n\t$(RUFF) format --check $(UNKNOWN)\r\nfix:\r\n\truff check --select I --fix\r\n\truff format tests\r\n',
      },
      ['.: ruff check --ignore=E501 src', '.: ruff format'],
    ],
    ['a formatter that only writes', { ...CONFIG, justfile: 'fmt:\n  ruff format .\n' }, []],
    ['a check that may fail', { Makefile: 'a:\n\truff format --check || true\n\t-ruff format --check\n' }, []],
    [
      'a list of words',
      { 'noxfile.py': 'session.run("ruff", "check", "--select", "B", "src")\n' },
      ['.: ruff check --select=B src'],
    ],
    ['tox', { 'tox.ini': '[testenv:lint]\ncommands = ruff check {posargs:tests}\n' }, ['.: ruff check tests']],
    [
      'a workflow',
      {
        '.github/workflows/ci.yml':
          '- name: Run ruff check\n  uses: astral-sh/ruff-action@v3\n  with:\n    args: "format --check"\n',
      },
      ['.: ruff format'],
    ],
    [
      'pre-commit',
      hooks('  - id: ruff\n    args: [--fix, --extend-select, I]\n  - id: ruff-format\n'),
      ['.: ruff check --extend-select=I', '.: ruff format'],
    ],
    ['a hook that only runs by hand', hooks('  - id: ruff-format\n    stages: [manual]\n'), []],
    ['a broken pre-commit config', { '.pre-commit-config.yaml': 'repos: [ruff' }, []],
  ])('%s', ([, files, expected]) => {
    expect(linesOf(files)).toEqual(expected);
  });

  test.for([
    ['a config above it', CONFIG, ['.: ruff check --force-exclude api']],
    ['a call for other folders alone', { ...CONFIG, Makefile: 'a:\n\truff check src\n' }, []],
    ['a call that enters it', { Makefile: 'a:\n\tcd api && ruff check app\n' }, ['api: ruff check app']],
    [
      'a script of its own',
      { 'api/scripts/lint.sh': 'ruff check app\nruff format app --check\n' },
      ['api: ruff check app', 'api: ruff format app'],
    ],
    [
      "a workflow's folder",
      { '.github/workflows/a.yml': 'working-directory: ./api\nrun: uvx ruff@0.9 check .\n' },
      ['api: ruff check'],
    ],
  ])('a member with %s', ([, files, expected]) => {
    expect(linesOf(files, 'api')).toEqual(expected);
  });

  test("a dependency is enough once it is installed, and the environment's program is taken", () => {
    const declared = { 'pyproject.toml': '[tool.poetry.group.dev.dependencies]\nruff = "*"\n' };
    expect(linesOf(declared)).toEqual([]);
    expect(linesOf(declared, '.', { '.venv/bin/ruff': '' })).toEqual(['.: .venv/bin/ruff check']);
  });

  test('a config that another extends is an input', () => {
    const [check] = checksOf({ 'api/ruff.toml': 'extend = "../shared/base.toml"\n', 'shared/base.toml': '' }, 'api');
    expect(check.reads).toContain('shared/base.toml');
  });
});

test.for([
  ['uv run --frozen ruff check src --select F', 'ruff'],
  ['python -m ruff format --check .', 'ruff-format'],
  ['ruff check --fix', undefined],
  ['ruff check --new-flag', undefined],
  ['ruff check . && mypy', undefined],
  ['uv run --with ruff ruff check', undefined],
])('the script `%s` goes to the provider %s', ([line, provider]) => {
  const units = [{ root: 'api', checks: [{ provider: 'compile', settings: {} }] }];
  expect(adoptRuff({ line, cwd: '.' }, units)?.provider).toBe(provider);
});

test.for([
  [{ 'ruff.toml': '' }, {}, 'none'],
  [{ 'ruff.toml': 'extend = "base.toml"\n', 'base.toml': 'fix = true\n' }, {}, 'safe'],
  [{ 'ruff.toml': 'extend = "base.toml"\nfix = false\n', 'base.toml': 'fix = true\n' }, {}, 'none'],
  [{ 'ruff.toml': 'fix = true\nunsafe-fixes = true\nextend = "ruff.toml"\n' }, {}, 'fixable'],
  [{ 'ruff.toml': 'fix-only = true\n' }, {}, 'all'],
  [{ 'ruff.toml': 'fix = true\n' }, { failsOnFix: true }, 'none'],
  [{ 'ruff.toml': 'fix = true\n' }, { flags: ['--isolated'] }, 'none'],
])('under %j, the call %j would fix: %s', ([files, call, expected]) => {
  expect(fixedBy({ cwd: '.', flags: [], ...call }, (path) => files[path])).toBe(expected);
});

describe('reading a run', () => {
  const entry = (filename, row, code, message, fix = null) => ({
    filename,
    location: { row, column: 1 },
    code,
    message,
    fix,
    cell: null,
  });

  function reportOf(exitCode, json, { stderr = '', files = CONFIG } = {}) {
    const dir = mkdtempSync(join(tmpdir(), 'oguard-ruff-'));
    onTestFinished(() => rmSync(dir, { recursive: true }));
    const exec = async () => {
      if (json !== undefined) writeFileSync(join(dir, 'ruff.json'), typeof json === 'string' ? json : JSON.stringify(json));
      return { exitCode, stdout: '', stderr };
    };
    return ruff.run(checksOf(files)[0], [], { dir, home: dir, scratch: dir, exec });
  }

  test('leaves out the figures that change while a problem stays, and the files of other units', async () => {
    const { diagnostics } = await reportOf(1, [
      entry('src/a.py', 9, 'F811', 'Redefinition of unused `f` from line 5'),
      entry('src/a.py', 11, 'E501', 'Line too long (114 > 88)'),
      entry('src/a.py', 12, null, 'SyntaxError: Expected an identifier'),
      entry('api/app/b.py', 1, 'F821', 'Undefined name `x`'),
    ]);
    expect(diagnostics).toEqual([
      { file: 'src/a.py', line: 9, message: 'F811: Redefinition of unused `f`' },
      { file: 'src/a.py', line: 11, message: 'E501: Line too long (above 88)' },
      { file: 'src/a.py', line: 12, message: 'SyntaxError: Expected an identifier' },
    ]);
  });

  test("keeps to the files that pre-commit's patterns take", async () => {
    const files = hooks('  - id: ruff-check\n    exclude: |\n      (?x)^(\n        tests/ # old\n      )\n');
    const found = ['src/a.py', 'tests/test_a.py', 'pyproject.toml'].map((path) => entry(path, 1, 'F821', 'Undefined'));
    expect((await reportOf(1, found, { files })).diagnostics.map(({ file }) => file)).toEqual(['src/a.py']);
  });

  test.for([
    [0, undefined, '', 'The report of ruff cannot be read: it printed nothing'],
    [1, '[{"filename": "a.py"', '', 'The report of ruff cannot be read'],
    [1, [{ path: 'a.py', line: 1 }], '', 'The report of ruff cannot be read'],
    [1, [], '', 'The report of ruff cannot be read'],
    [2, undefined, 'ruff failed\n  Cause: Required version `==0.1` does not match', 'Required version `==0.1` does not match'],
    [127, undefined, '', 'ruff is not installed'],
  ])('exit status %d with the report %j is unknown', async ([exitCode, json, stderr, reason]) => {
    expect(await reportOf(exitCode, json, { stderr })).toEqual({
      problem: expect.objectContaining({ reason: expect.stringContaining(reason) }),
    });
  });

  test('an unformatted file is one problem, at its first line that would change', () => {
    const diff = `--- n.ipynb:cell 2\n+++ n.ipynb:cell 2\n@@ -4 +4 @@\n-x=1\n+x = 1\n
--- my pkg/a.py\n+++ my pkg/a.py\n@@ -3,5 +3,5 @@\n \r\n \r\n def f():\r\n-    return  z\r\n+    return z\r\n@@ -20 +20 @@\n-x=1\n+x = 1\n`;
    const found = unformattedIn(diff, 'error: Failed to parse bad.py:7:5: Expected an identifier\n');
    expect(found.map(({ file, line }) => `${file}:${line}`)).toEqual(['n.ipynb:1', 'my pkg/a.py:6', 'bad.py:7']);
  });
});
