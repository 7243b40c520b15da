import { expect, test } from 'vitest';
import { jobsToPostpone, nextJob } from '../src/scheduler.ts';

const row = (key, kind, mode, more = {}) => ({ mode, job: { key, priority: 5, command: { kind }, ...more } });
const alone = (mode) => row('alone', 'test', mode, { alone: true, priority: -1 });

test('a job that is to run alone waits for the others, and none overtakes it or joins it', () => {
  const [waiting, other] = [row('waiting', 'test', 'final'), row('other', 'lint', 'final')];
  expect(nextJob([waiting, alone('final')], [other], 4)).toBeUndefined();
  expect(nextJob([waiting, alone('final')], [], 4).job.key).toBe('alone');
  expect(nextJob([waiting, other], [alone('final')], 4)).toBeUndefined();
});

test('fast mode does not wait for a linter, and postpones its own other tests', () => {
  const running = [row('lint', 'lint', 'fast'), row('ours', 'test', 'fast'), row('theirs', 'test', 'final')];
  expect(nextJob([alone('fast')], running.slice(0, 1), 4).job.key).toBe('alone');
  expect(nextJob([alone('fast')], running, 4)).toBeUndefined();
  expect(jobsToPostpone([alone('fast')], running).map(({ job }) => job.key)).toEqual(['ours']);
  expect(jobsToPostpone([alone('final')], running)).toEqual([]);
});

test("in fast mode, the repeat of a failure runs beside that command's run on the baseline, and beside no other", () => {
  const onBaseline = (mode, id, more) =>
    row('old', 'test', mode, { command: { id, kind: 'test' }, copy: { comparedWith: {} }, ...more });
  const repeat = (mode) => row('repeat', 'test', mode, { command: { id: 'ours', kind: 'test' }, alone: true });
  const joins = (mode, id, more) => nextJob([onBaseline(mode, id, more)], [repeat(mode)], 2) !== undefined;
  expect([joins('fast', 'ours'), joins('fast', 'other'), joins('fast', 'ours', { alone: true }), joins('final', 'ours')]).toEqual(
    [true, false, false, false],
  );
});

test('compilers that hold every slot keep other tests waiting, but not the confirmation of a failure', () => {
  const compilers = [row('types', 'typecheck', 'fast'), row('exports', 'api', 'fast')];
  expect(nextJob([row('more', 'test', 'fast')], compilers, 2)).toBeUndefined();
  expect(nextJob([alone('fast')], compilers, 2).job.key).toBe('alone');
});
