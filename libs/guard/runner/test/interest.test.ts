import { expect, test } from 'vitest';
import { unreadJobs } from '../src/interest.ts';

const LATER = Date.now() + 3_600_000;

test.for<[string, object, object, boolean]>([
  ['a live check waits for it', { waiting: ['dead', 'alive'] }, { worktree: 'old' }, false],
  ['its check was killed', { waiting: ['dead'] }, {}, true],
  ['it was left for the next check', { keptUntil: LATER }, {}, false],
  ['no check came back for it', { keptUntil: 1 }, {}, true],
  ['it runs on a working tree that has changed', { keptUntil: LATER }, { worktree: 'old' }, true],
  ['it runs in a copy, which an edit does not change', { keptUntil: LATER }, { worktree: 'old', copy: {} }, false],
])('whether a job is unread when %s', ([, interest, job, isUnread]) => {
  const row = { interest: { waiting: [], keptUntil: 0, ...interest }, job: { worktree: 'now', ...job } } as never;
  expect(unreadJobs([row], [{ id: 'alive' }], (tree) => tree === 'old')).toEqual(isUnread ? [row] : []);
});
