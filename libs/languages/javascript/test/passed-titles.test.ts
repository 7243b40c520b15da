import { expect, test } from 'vitest';
import { passedTitlesIn } from '../src/checks/command/passed-titles.ts';

test.each([
  ['Mocha', '  users\n    ✔ finds one\n    ✔ is slow (142ms)\n    - waits\n\n  2 passing (1s)\n', ['finds one', 'is slow']],
  ['Mocha on Windows', '  users\r\n    √ finds one\r\n', ['finds one']],
  ['AVA', '  ✔ users › finds one (1.2s)\n  - [skip] users › waits\n  ✔ [expected fail] rounds\n', ['finds one']],
  ['TAP', 'ok 1 - finds one # time=3ms\nok 2 waits # SKIP\nnot ok 3 rounds # TODO\nok 4 adds\n', ['finds one', 'adds']],
  ['a title that is also skipped', '  ✔ finds one\n  - finds one\n', []],
  ['dots', '  ․․․\n\n  3 passing\n', []],
])('the titles that passed, in the output of %s', (_what, output, titles) => {
  expect(passedTitlesIn(output)).toEqual(titles);
});
