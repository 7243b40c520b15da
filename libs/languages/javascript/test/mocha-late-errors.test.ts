import { AsyncResource } from 'node:async_hooks';
import { EventEmitter } from 'node:events';
import { expect, test } from 'vitest';
import { LateErrors } from '../src/tools/mocha/inside/late-errors.ts';

/** A test of a.js has started something and ended. One of b.js has started something too, and still runs. */
function runningSecondFile({ retries = 0, leftToOthers = '' } = {}) {
  const [first, second] = ['/a.js', '/b.js'].map((file) => ({
    file,
    isPending: () => false,
    retries: () => retries,
    retriedTest: () => undefined,
  }));
  const late = new LateErrors({
    files: new Map([first, second].map((each) => [each.file, { file: each.file, declared: [each] }])),
    lineOf: () => 1,
    hasFailed: () => false,
    isLeftToOthers: (file) => file === leftToOthers,
  });
  const runner = Object.assign(new EventEmitter(), { currentRunnable: second });
  late.follow(runner);
  const [ofFirst, ofSecond] = [first, second].map((each) => {
    late.beginPeriod(each.file, each);
    return new AsyncResource('Timer');
  });
  return { late, runner, resources: { ofFirst, ofSecond, unknown: { runInAsyncScope: (act) => act() } } };
}

test.for<[string, string, string, object, unknown[]]>([
  ["an earlier test's timer", 'ofFirst', '/src.js', {}, ['/a.js']],
  ['a rejection that names an earlier file', 'unknown', '/a.js', {}, ['/a.js']],
  ['a rejection that names no test file', 'unknown', '/src.js', {}, [undefined]],
  ['a file that another run answers for', 'ofFirst', '/src.js', { leftToOthers: '/a.js' }, []],
  ["the running test's timer", 'ofSecond', '/src.js', {}, ['Mocha']],
  ['a rejection that names the running test', 'unknown', '/b.js', {}, ['Mocha']],
  ['any source, in a test that has retries', 'ofFirst', '/src.js', { retries: 1 }, ['Mocha']],
])('where an uncaught error goes: %s', ([, resource, frame, options, expected]) => {
  const { late, runner, resources } = runningSecondFile(options);
  const error = Object.assign(new Error('late'), { stack: `Error: late\n    at ${frame}:2:1` });
  const given = [];
  resources[resource].runInAsyncScope(() => late.take(error, runner, () => given.push('Mocha')));
  runner.emit('pass');
  expect([...given, ...late.errors.map(({ file }) => file)]).toEqual(expected);
});
