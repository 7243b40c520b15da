import { expect, test } from 'vitest';
import { mayGuardOutside } from '../src/edits/crutches.ts';

test.for([
  ["const url = process.env.NODE_ENV === 'test' ? ':memory:' : process.env.DATABASE_URL;", true],
  ['const folder = process.env.VITEST ? tmpdir() : homedir();', true],
  ['if (!process.env.JEST_WORKER_ID) await sendMail(user);', true],
  ['if (process.env.VITEST) return 42;', false],
] as const)("a runner's variable stays set where it may keep the tests from the real world: %s", ([text, stays]) => {
  expect(mayGuardOutside(text, text.indexOf('env.'))).toBe(stays);
});
