import { expect, test } from 'vitest';
import { readEvidence } from '../src/checks/read.ts';

const command = { id: 'test:a', kind: 'test', tool: 'vitest', cwd: '.', line: 'vitest', args: [] };
const file = (name, status) => ({ file: `{root}/${name}`, errors: [], tests: [{ path: ['t'], status, errors: [] }] });
const report = (files, errors = []) => JSON.stringify({ files, errors });
const PASSING = report([file('a', 'passed'), file('b', 'passed')]);
const journal = (...entries) => entries.map((entry) => JSON.stringify(entry)).join('\n');
const ENDED_A = { ended: file('a', 'passed') };

test.each([
  ['a clean run', { report: PASSING }, ['passed', 'passed']],
  ['one failing file', { exitCode: 1, report: report([file('a', 'failed'), file('b', 'passed')]) }, ['failed', 'passed']],
  ['a failure with exit 0', { report: report([file('a', 'failed'), file('b', 'passed')]) }, ['failed', 'passed']],
  ['a failing exit with no failed test', { exitCode: 1, report: PASSING }, ['failed', 'failed']],
  [
    'a stray error beside a failing file',
    { exitCode: 1, report: report([file('a', 'failed'), file('b', 'passed')], [{ message: 'x' }]) },
    ['failed', 'failed'],
  ],
  ['a file left out of the report', { report: report([file('a', 'passed')]) }, ['passed', 'unknown']],
  ['a truncated report', { report: PASSING.slice(0, -9) }, ['unknown', 'unknown']],
  ['a timeout after the report', { ending: 'timeout', report: PASSING }, ['unknown', 'unknown']],
  [
    'an error of the worker of a missing file',
    { exitCode: 1, report: report([file('a', 'passed')], [{ message: 'x' }]) },
    ['passed', 'failed'],
  ],
  ['a hang in the second file', { ending: 'timeout', journal: journal(ENDED_A, { started: 'b' }) }, ['passed', 'unknown']],
  ['a kill in the second file', { exitCode: 137, journal: journal(ENDED_A, { started: 'b' }) }, ['passed', 'unknown']],
  [
    'a stray error before a hang',
    { ending: 'timeout', journal: journal(ENDED_A, { error: { file: 'a', message: 'x' } }) },
    ['failed', 'unknown'],
  ],
  [
    'a hang after the last file',
    { ending: 'timeout', journal: journal(ENDED_A, { ended: file('b', 'passed') }) },
    ['unknown', 'unknown'],
  ],
  ['an edit after the first file', { ending: 'moved', journal: journal(ENDED_A) }, ['unknown', 'unknown']],
  ['a kill', { exitCode: 137 }, ['unknown', 'unknown']],
])('%s', (_what, evidence, statuses) => {
  const readings = readEvidence(command, [['a'], ['b']], { ending: 'exited', exitCode: 0, output: '', moved: [], ...evidence });
  expect(readings.map(({ status }) => status)).toEqual(statuses);
});

test.each([
  ['the code', ['node_modules/x/i.js:1', 'src/b.js:2', 'src/c.js:3'], { file: 'src/b.js', line: 2 }],
  ['the test', [], undefined],
  ["a test's helper", ['test/helpers.js:2'], undefined],
])('an error that %s threw is placed in the test, and names a line of code only for a crash', (_who, frames, thrownAt) => {
  const stack = [...frames, 'a:7'].map((frame) => `at {root}/${frame}`).join('\n');
  const failing = { ...file('a', 'failed'), tests: [{ path: ['t'], status: 'failed', errors: [{ message: 'x', stack }] }] };
  const [{ failures }] = readEvidence(command, [['a']], {
    ending: 'exited',
    exitCode: 1,
    output: '',
    moved: [],
    report: report([failing]),
  });
  expect(failures).toEqual([{ level: 'test', title: 't', file: 'a', line: 7, message: 'x', thrownAt }]);
});

test.each([
  ['uv run pytest', 'error: Failed to spawn: `pytest`', 'unknown'],
  ['uv run python -m mypy', '{root}/.venv/bin/python3: No module named mypy', 'unknown'],
  ['make lint', 'hint: Packages were unavailable because the network was disabled.', 'unknown'],
  ['uv run pytest', "E   ModuleNotFoundError: No module named 'shop'", 'failed'],
])('`%s` fails with "%s", which is %s', (line, output, status) => {
  expect(readEvidence({ ...command, tool: 'other', line }, [[]], { ending: 'exited', exitCode: 2, output })[0].status).toBe(
    status,
  );
});
