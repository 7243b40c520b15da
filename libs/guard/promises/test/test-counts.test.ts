import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holds } from '../src/keeping/predicates.ts';
import { cases } from '../../../../tests/support/random-input.ts';

test("a runner's summary gives the number that passed, and no more", () => {
  const summaries = (passed, failed) => [
    ` Test Files  1 failed | 3 passed (4)\n      Tests  ${failed} failed | ${passed} passed (${passed + failed})`,
    `Test Suites: 2 passed, 2 total\nTests:       ${passed} passed, ${passed} total`,
    `# tests ${passed + failed}\n# pass ${passed}\n# fail ${failed}`,
    `  ${passed} passing (2ms)\n  ${failed} failing`,
    `===== ${failed} failed, ${passed} passed in 0.12s =====`,
    `test result: ok. ${passed} passed; ${failed} failed`,
  ];
  fc.assert(
    fc.property(fc.nat(5000), fc.nat(5000), (passed, failed) => {
      for (const output of summaries(passed, failed)) {
        const reaches = (count) =>
          holds({ predicate: 'tests_passed_at_least', count }, { output: `noise\n\n${output}\n` }, String);
        expect([output, reaches(passed), reaches(passed + 1)]).toEqual([output, true, false]);
      }
    }),
    cases(100),
  );
});
