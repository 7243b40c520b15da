import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testsIn } from '../src/libtest.ts';
import { cases, madeOf } from '../../../../tests/support/random-input.ts';

const sentence = madeOf(['a', ' ', ': ', '::', "'x'", '(1,2)', '%0A', ',', '<&>', 'error', 'b.ts(1,1): error TS1: c']).map(
  (inner) => `M${inner}.`,
);
const status = fc.constantFrom('passed', 'failed', 'skipped');

const libtestRuns = fc.array(
  fc.record({
    status,
    suffix: fc.constantFrom('', ' - should panic'),
    printed: madeOf(['hello\n', '\n', 'test other ... ok\n', 'test other ... FAILED\n', 'failures:\n', 'running 1 test\n'], 3),
    message: sentence,
  }),
  { maxLength: 5 },
);

function libtestOutput(tests) {
  const named = tests.map((each, index) => ({ ...each, name: `m::t${index}` }));
  const having = (wanted) => named.filter((each) => each.status === wanted);
  const word = { passed: 'ok', failed: 'FAILED', skipped: 'ignored, slow' };
  const details = having('failed').map(
    ({ name, printed, message }) =>
      `---- ${name} stdout ----\n${printed}\nthread '${name}' panicked at src/lib.rs:7:5:\n${message}\n\n`,
  );
  return [
    `\nrunning ${tests.length} tests`,
    ...named.map((each) => `test ${each.name}${each.suffix} ... ${word[each.status]}`),
    ...(details.length > 0
      ? [`\nfailures:\n\n${details.join('')}\nfailures:`, ...having('failed').map(({ name }) => `    ${name}`)]
      : []),
    `\ntest result: ${details.length > 0 ? 'FAILED' : 'ok'}. ${having('passed').length} passed; ${details.length} failed; ${having('skipped').length} ignored\n`,
  ].join('\n');
}

test("libtest's report is read back, whatever the tests printed", () => {
  fc.assert(
    fc.property(libtestRuns, (tests) => {
      expect(testsIn(libtestOutput(tests), '/w')).toEqual({
        complete: true,
        tests: tests.map((each, index) => ({
          path: ['m', `t${index}`],
          status: each.status,
          errors: each.status === 'failed' ? [{ message: each.message, stack: '/w/src/lib.rs:7' }] : [],
        })),
      });
    }),
    cases(300),
  );
});

test("libtest's report is never complete when a later run is cut short", () => {
  fc.assert(
    fc.property(libtestRuns, libtestRuns, fc.nat(), (first, second, cut) => {
      const lines = libtestOutput(second).trim().split('\n');
      const output = `${libtestOutput(first)}\n${lines.slice(0, 1 + (cut % (lines.length - 1))).join('\n')}\n`;
      expect(testsIn(output, '/w').complete).toBe(false);
    }),
    cases(200),
  );
});
