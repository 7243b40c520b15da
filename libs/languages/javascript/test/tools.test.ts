import { describe, expect, test } from 'vitest';
import { providerOf } from '../src/checks/providers.ts';
import { readEvidence } from '../src/checks/read.ts';
import { TOOLS } from '../src/tools/table.ts';
import { commandOf, evidenceOf } from './builders.ts';

test.each(
  Object.entries(TOOLS).flatMap(([tool, { kind, script }]) =>
    script.programs.map((program) => [[program, script.onlyWith ?? script.subcommand].join(' ').trim(), kind, tool]),
  ),
)('`%s` is known in a %s script, with or without npx', (line, kind, tool) => {
  for (const script of [line, `npx ${line}`]) expect(commandOf(kind, script)).toMatchObject({ kind, tool, line });
});

test.each([
  ['test', 'vitest watch src --testTimeout 50 --output-file out -u', 'vitest run --testTimeout 50 --coverage.enabled=false a.js'],
  ['test', 'vitest --coverage.include lib --retry.count 2 src', 'vitest run --retry.count 2 --coverage.enabled=false a.js'],
  [
    'test',
    'jest --max-workers 2 --onlyChanged src',
    'jest --no-cache --max-workers 2 --coverage=false --ci=true --runTestsByPath a.js',
  ],
  ['test', 'node --import tsx --test --test-reporter spec test/', 'node --import tsx --test a.js'],
  ['test', 'mocha -R xunit -O output=x.xml -w --recursive test -u tdd --env ci', 'mocha --recursive -u tdd --env ci a.js'],
  ['test', 'cross-env TZ=UTC nyc --all mocha --check-leaks test/ --spec more', 'mocha --check-leaks a.js'],
  ['lint', 'eslint --cache --ext .js --max-warnings 5 src', 'eslint --ext .js a.js'],
  ['lint', 'eslint --max-warnings 0 src', 'eslint a.js --max-warnings 0'],
  ['lint', 'oxlint -D no-var --max-warnings 5 src', 'oxlint -D no-var a.js'],
  ['lint', 'biome check --log-level info --staged src', 'biome check --log-level info a.js'],
])('the %s script `%s` keeps its own flags for a chosen file', (name, script, expected) => {
  const command = commandOf(name, script);
  expect(providerOf(command).plainWords(command, ['a.js']).join(' ')).toBe(expected);
});

describe('reading a run', () => {
  test.each(['jest', 'vitest', 'mocha', 'node --test'])('an exit of 0 from `%s` with no report is unknown', (script) => {
    expect(readEvidence(commandOf('test', script), [['a.test.js']], evidenceOf({}))).toMatchObject([
      { status: 'unknown', obstacle: { reason: expect.stringContaining('no readable report') } },
    ]);
  });

  test.each([
    ['{"files":[{"file":"a.test.js"', 'malformed'],
    [
      '{"files":[{"file":"a.test.js","tests":[{"path":["a"],"status":"fine","errors":[]}],"errors":[]}],"errors":[]}',
      'malformed',
    ],
    ['{"problem":"unknown insides"}', 'a version of Mocha that the guard does not know'],
  ])("Mocha's report %s is unknown, with its cause", (report, cause) => {
    for (const exitCode of [0, 1])
      expect(readEvidence(commandOf('test', 'mocha'), [['a.test.js']], evidenceOf({ report, exitCode }))).toMatchObject([
        { status: 'unknown', obstacle: { reason: expect.stringContaining(cause) } },
      ]);
  });

  test("an inferred type check ignores a tool's config, and a script's does not", () => {
    const evidence = evidenceOf({ exitCode: 2, output: "src/vite.config.ts(1,16): error TS2304: Cannot find name 'missing'." });
    const command = commandOf('typecheck', 'tsc --noEmit');
    expect(readEvidence({ ...command, inferred: true }, [[]], evidence)).toMatchObject([{ status: 'passed' }]);
    expect(readEvidence(command, [[]], evidence)).toMatchObject([
      { status: 'failed', failures: [{ file: 'src/vite.config.ts' }] },
    ]);
  });
});
