import { expect, test } from 'vitest';
import { batched, rowsOf, rowsWith } from '../src/client/sections/check-rows.ts';
import { headlineOf } from '../src/client/sections/headline.ts';
import { historyRows } from '../src/server/snapshot/history.ts';
import { Passes } from '../src/server/tokens.ts';

const files = (count) => Array.from({ length: count }, (_, index) => `t/${index}.test.js`);

test('each of many skipped files is found, and listed under its command', () => {
  const rows = rowsOf({
    checks: [],
    skipped: [{ id: 'test:app', project: 'app', files: files(30), count: 30, reason: 'out of reach' }],
  });
  expect(rows).toMatchObject([{ name: 'test:app (30 files)', members: { length: 30 } }]);
  expect(rowsWith(rows, '29.TEST')).toMatchObject([{ name: 'test:t/29.test.js', reason: 'out of reach' }]);
});

test('tests that ran in one process keep their reasons', () => {
  const batch = (reasonOf) => {
    const checks = files(6).map((id) => ({ id, status: 'passed', project: 'app', span: [0, 9], reason: reasonOf(id) }));
    return batched(rowsOf({ checks, skipped: [] }));
  };
  expect(batch(() => 'imports a.js')).toMatchObject([{ name: '6 checks in one process', reason: 'imports a.js' }]);
  expect(batch((id) => `why ${id}`)[0].members.map(({ reason }) => reason)).toEqual(files(6).map((id) => `why ${id}`));
});

const QUESTION = { id: 'q', severity: 'block', needs_approval: true, message: 'It is sensitive.' };
const VERDICT = { at: 10, status: 'block', next: 'ask_human', complete: true, findings: [QUESTION], findingCount: 1 };
const OUTDATED = { ...VERDICT, outdated: 'Something changed.' };
const rejected = (id, decidedAt) => [{ id, title: 'It is sensitive.', decision: 'rejected', decidedAt }];

test.for([
  ['Waiting for you', { verdict: VERDICT }],
  ['Rejected', { verdict: OUTDATED, decisions: rejected('q', 20) }],
  ['Rejected', { verdict: { ...VERDICT, next: 'correct' }, decisions: rejected('q', 5) }],
  ['Rejected', { verdict: null, decisions: rejected('request', 20) }],
  ['Waiting for you', { verdict: VERDICT, decisions: rejected('undone', 5) }],
  ['Out of date', { verdict: OUTDATED, decisions: rejected('q', 20), edits: {} }],
  ['Abandoned', { verdict: VERDICT, objective: { state: 'abandoned' } }],
  ['Abandoned', { verdict: null, objective: { state: 'abandoned' } }],
])('the headline says %s, %#', ([word, standing]) => {
  expect(headlineOf({ decisions: [], objective: null, ...standing }).word).toBe(word);
});

test('the history joins verdicts that repeat, and says which can be opened', () => {
  const verdicts = [{ tree: 'old', session: 's' }, { key: 'a', goal: 'Own' }, { key: 'a' }, { key: 'b' }];
  const store = {
    sessions: { open: () => [], closed: () => [{ id: 's', contract: { goal: 'Of the session' } }] },
    history: { verdicts: () => verdicts.map((each, at) => ({ at, findings: [], ...each })) },
    memos: { names: () => ['b'] },
  };
  expect(historyRows(store, false)).toMatchObject([
    { key: 'b', opens: true },
    { goal: 'Own', times: 2, at: 2, opens: false },
    { goal: 'Of the session', opens: false },
  ]);
});

test('a link gives its pass to one tab, however often that tab asks, and the pass lasts', () => {
  const passes = new Passes();
  const link = passes.issueLink();
  const pass = passes.admit(link, 'first tab');
  const asked = [[link, 'first tab'], [pass], [pass], [link, 'second tab'], [link], [[...passes.hashes][0]], [undefined]];
  expect(asked.map(([token, claim]) => passes.admit(token, claim))).toEqual([pass, pass, pass, ...Array.from({ length: 4 })]);
  expect(pass).toMatch(/^[\w-]{22}$/);
});
