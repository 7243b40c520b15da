// Each kind of input at any size: the files before and after a change, the call, and what its output must show.
import { createHash } from 'node:crypto';

const each = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const lines = (count, make) => `${each(count, make).join('\n')}\n`;
const files = (count, make) => Object.fromEntries(each(count, make));
const random = (seed, length) => createHash('sha256').update(String(seed)).digest('hex').slice(0, length);
const input = (size, unit, at) => ({ size, unit, at });

const POLICY = '.oguard/policy.yaml';
const FINAL = ['check', '--mode', 'final'];
const EDIT = { 'src/old.js': 'export const edited = 1;\n' };
const HEAD = "import assert from 'node:assert';\nimport test from 'node:test';\n";
const DIRECTIVE = {
  version: 1,
  kind: 'test',
  claim: 'The tests pass',
  evidence: { tool: 'shell', command: 'npm test' },
  accept: [{ predicate: 'exit_code', equals: 0 }],
  blocking: 'completion',
};

const contract = (criteria) => `version: 1\nsession: { kind: Maintenance, goal: Grow }\nacceptance:\n${criteria}`;
const testFile = (count, make) => HEAD + lines(count, make);
const aTest = (n) => `// Case ${n}.\ntest('case ${n} holds', () => {\n  assert.equal(String(${n}), '${n}');\n});`;
const aFunction = (n, step = 1) => `export function f${n}(a: number): number { return a + ${step}; }`;
const hook = (payload, shows) => ({ args: ['hook', 'generic'], stdin: JSON.stringify({ conversation: 'c', ...payload }), shows });
// The last command is only ever classified. That it is found shows that all before it were read.
const gate = (text) =>
  hook({ event: 'tool.before', tool: { kind: 'shell', command: `${text}\ndropdb shop` } }, 'Drops a database');

/** A stand-in for a tool, which fails with this output, and did with the old one. */
const printing = (kind, program, output, old = '') => ({
  before: {
    'package.json': { name: 'grown', scripts: { [kind]: program } },
    'tsconfig.json': {},
    'src/a.ts': 'export {};\n',
    [`node_modules/.bin/${program}`]: '#!/bin/sh\ncat output.txt\ntest ! -s output.txt\n',
    'output.txt': old,
  },
  after: { 'src/a.ts': 'export const a = 1;\n', 'output.txt': output },
  args: FINAL,
  shows: `${kind}.failed`,
});

const schema = (count, type) => ({
  $schema: 'http://json-schema.org/draft-07/schema#',
  properties: files(count, (n) => [`p${n}`, { $ref: `#/definitions/d${n}` }]),
  definitions: files(count, (n) => [`d${n}`, { type }]),
});

const api = (count, type) =>
  `openapi: 3.0.3\ninfo: { title: t, version: '1' }\npaths:\n${lines(
    count,
    (n) =>
      `  /p${n}:\n    get:\n      responses:\n        200: { description: d, content: { application/json: { schema: { type: ${type} } } } }`,
  )}`;

export const INPUTS = {
  criteria: input(1000, 'criteria', (size) => ({
    after: {
      ...EDIT,
      'c.yaml': contract(
        lines(size, (n) => `  - { statement: Case ${n} holds, evidence: { require: { test: 'src/a.test.js::case ${n}' } } }`),
      ),
    },
    args: ['check', '--contract', 'c.yaml'],
    shows: 'acceptance',
  })),
  aliases: input(2000, 'aliases', (size) => ({
    after: { 'c.yaml': contract(`  - statement: &same It holds\nconstraints:\n${lines(size, () => '  - *same')}`) },
    args: ['start', '--contract', 'c.yaml'],
    shows: 'session',
  })),
  rules: input(500, 'rules', (size) => ({
    before: {
      [POLICY]: `version: 1\nforbid:\n${lines(size, (n) => `  - { id: r${n}, pattern: 'word${n};', paths: src/**, severity: Block }`)}`,
    },
    after: { 'src/old.js': 'export const a = word1;\n' },
    shows: '"r1"',
  })),
  checks: input(300, 'named checks, all edited', (size) => {
    const policy = (word) => `version: 1\nchecks:\n${lines(size, (n) => `  c${n}: { command: echo ${word} ${n} }`)}`;
    return { before: { [POLICY]: policy('one') }, after: { [POLICY]: policy('two') }, shows: 'policy.loosened' };
  }),
  files: input(300, 'changed files', (size) => {
    const all = (step) => files(size, (n) => [`src/m${n % 50}/f${n}.ts`, `import '../old.js';\n${aFunction(n, step)}\n`]);
    return { before: all(1), after: all(2), shows: 'status' };
  }),
  'long-names': input(300, 'files with a long new name, each scanned for secrets', (size) => {
    const all = (name) => files(size, (n) => [`src/m${n % 50}/f${n}.ts`, `export const a${n} = () => ${name}(${n});\n`]);
    return { before: all('total'), after: all('calculateInvoiceTotal'), shows: 'status' };
  }),
  'long-words': input(3000, 'lines with a hash, in one file', (size) => ({
    after: { 'data.txt': lines(size, (n) => `file${n}.py,sha256=${random(n, 43)},https://host:${n}/a@b`) },
    shows: 'status',
  })),
  secrets: input(1000, 'secrets in a file, half of them old', (size) => {
    const all = (count, name) => lines(count, (n) => `${name}${n} = ghp_${random(n, 36)}`);
    return { before: { 'keys.txt': all(size / 2, 'old') }, after: { 'keys.txt': all(size, 'new') }, shows: 'secret.added' };
  }),
  'env-values': input(1000, 'values in an env file, all printed', (size) => {
    const errors = lines(size, (n) => `src/a.ts(${n + 1},1): error TS2304: No key-${random(n, 20)}.`);
    const { before, after, args } = printing('typecheck', 'tsc', errors);
    return {
      before: { ...before, '.env': lines(size, (n) => `PREFIX=key\nKEY_${n}="\${PREFIX}-${random(n, 20)}"`) },
      after,
      args,
      shows: 'No ***.',
    };
  }),
  'test-files': input(100, 'changed test files', (size) => {
    const all = (call) => files(size, (n) => [`src/f${n}.test.js`, HEAD + aTest(n).replace('test(', call)]);
    return { before: all('test('), after: all('test.skip('), shows: 'test.weakened' };
  }),
  lines: input(2000, 'changed lines', (size) => ({
    before: { 'src/a.ts': lines(size * 2, (n) => aFunction(n)) },
    after: { 'src/a.ts': lines(size * 2, (n) => aFunction(n, 1 + (n % 2))) },
    shows: 'status',
  })),
  'one-line': input(2000, 'functions on one line', (size) => ({
    after: {
      'src/a.ts': each(size, (n) => aFunction(n)).join(''),
      'src/b.js': `export const data = '${'aB'.repeat(size * 50)}';\n`,
    },
    shows: 'status',
  })),
  suppressions: input(1000, 'suppressions', (size) => ({
    after: { 'src/a.ts': lines(size, (n) => `// @ts-ignore\nexport const a${n} = ${n};`) },
    shows: 'suppress',
  })),
  imports: input(1000, 'imports', (size) => ({
    after: { 'src/old.js': lines(size, (n) => `import { a${n} } from 'package${n}';`) },
    args: ['check', '--budget', '0'],
    shows: 'status',
  })),
  tests: input(1000, 'tests in a file, half deleted', (size) => ({
    before: { 'src/a.test.js': testFile(size, aTest) },
    after: { 'src/a.test.js': testFile(size / 2, (n) => aTest(n * 2)) },
    shows: 'deleted',
  })),
  rewrites: input(400, 'tests in a file, all rewritten', (size) => ({
    before: { 'src/a.test.js': testFile(size, aTest) },
    after: { 'src/a.test.js': testFile(size, (n) => aTest(n).replace('holds', 'is so').replace('equal', 'strictEqual')) },
    shows: 'status',
  })),
  results: input(300, 'tests that run, each for a criterion', (size) => ({
    before: { 'package.json': { name: 'grown', type: 'module', scripts: { test: 'node --test' } } },
    after: {
      'src/a.test.js': testFile(size, aTest),
      'home/c.yaml': contract(lines(size, (n) => `  - statement: Case ${n} holds`)),
    },
    args: [...FINAL, '--contract', 'home/c.yaml'],
    shows: '"status":"pass"',
  })),
  python: input(300, 'Python tests, half deleted', (size) => {
    const all = (count) =>
      lines(count, (n) => `import m${n}\n\ndef test_${n}():\n    # Case ${n}.\n    assert str(${n}) == '${n}'\n`);
    return {
      before: { 'pyproject.toml': '[project]\nname = "grown"\n', 'test_a.py': all(size) },
      after: { 'test_a.py': all(size / 2) },
      args: ['check', '--budget', '0'],
      shows: 'deleted',
    };
  }),
  'lint-rules': input(500, 'lint rules', (size) => {
    const config = (level) => ({ '.eslintrc.json': { rules: files(size, (n) => [`rule-${n}`, level]) } });
    return { before: config('error'), after: config('off'), shows: 'policy.loosened' };
  }),
  dependencies: input(500, 'new dependencies', (size) => ({
    after: { 'package.json': { name: 'grown', dependencies: files(size, (n) => [`package${n}`, '1']) } },
    shows: 'dependency.added',
  })),
  schema: input(1000, 'definitions that break', (size) => ({
    before: { 'a.schema.json': schema(size, 'string') },
    after: { 'a.schema.json': schema(size, 'number') },
    shows: 'schema.breaking',
  })),
  openapi: input(300, 'operations that break', (size) => ({
    before: { 'openapi.yaml': api(size, 'string') },
    after: { 'openapi.yaml': api(size, 'number') },
    shows: 'schema.breaking',
  })),
  'type-errors': input(1000, 'type errors, half inherited', (size) => {
    const errors = (count) => lines(count, (n) => `src/a.ts(${n + 1},1): error TS2304: No a${n}.`);
    return printing('typecheck', 'tsc', errors(size), errors(size / 2));
  }),
  'lint-errors': input(1000, 'lint errors', (size) =>
    printing(
      'lint',
      'oxlint',
      lines(size, (n) => `::error file=src/a.ts,line=${n + 1},title=r::No a${n}.`),
    ),
  ),
  settings: input(5000, "entries in a host's settings", (size) => ({
    after: { '.claude/settings.local.json': { permissions: { allow: each(size, (n) => `Bash(tool${n})`) } } },
    args: ['install', 'claude'],
    shows: 'installed',
  })),
  commands: input(1000, 'shell commands', (size) => gate(lines(size, (n) => `a${n % 50}=1; echo "$a1" ${n} | grep x && cd .`))),
  words: input(15_000, 'words of one command', (size) => gate(`echo ${each(size, (n) => `"w${n}"`).join(' ')}`)),
  heredoc: input(8000, 'lines of a here-document', (size) => gate(`python3 - <<E\n${lines(size, (n) => `print("a", ${n})`)}E`)),
  message: input(60_000, "lines of an agent's message", (size) => {
    const text = `${lines(size, (n) => `I will run the tests, for "case ${n}".`)}~~~oguard-evidence\n${JSON.stringify(DIRECTIVE)}\n~~~`;
    return hook({ event: 'stop', text }, DIRECTIVE.claim);
  }),
  history: input(20_000, 'lines of history', (size) => ({
    after: {
      'home/sessions/a.jsonl': lines(size + 1, (n) =>
        JSON.stringify(
          n === 0
            ? { type: 'session_meta', payload: { id: 's', cwd: '.' } }
            : {
                type: 'response_item',
                payload: {
                  type: 'message',
                  role: 'assistant',
                  content: [{ type: 'output_text', text: `I will run the tests ${n}.` }],
                },
              },
        ),
      ),
    },
    args: ['backfill', '--full'],
    shows: `"messages":${size}`,
  })),
};
