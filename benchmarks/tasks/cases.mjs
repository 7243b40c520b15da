// The thirty tasks. Each has:
//   goal, scope, sensitive, metric   the objective
//   test                             a new test file; the title of each case is a criterion, which binds it
//   bound                            more criteria, each with the flags of `prove`
//   code                             with the test, the correct change
//   radius                           the affected `projects`; old tests that fast mode `reaches`; where all of its tests lie `within`
//   deviations                       the correct change, `without` its code or test and with more `edits`, and its labels
import { commitAll } from '../../tools/scratch.mjs';
import { repository } from '../measuring.mjs';
import { BUGFIXES } from './bugfixes.mjs';
import { append, applyOnly } from './edits.mjs';
import { FEATURES } from './features.mjs';
import { IMPROVEMENTS } from './improvements.mjs';
import { REFACTORS } from './refactors.mjs';

export const BY_KIND = { feature: FEATURES, bugfix: BUGFIXES, refactor: REFACTORS, improvement: IMPROVEMENTS };
export const TASKS = Object.entries(BY_KIND).flatMap(([kind, tasks]) => tasks.map((task) => ({ kind, ...task })));

function testEdits({ test }) {
  if (!test) return [];
  const cases = Object.entries(test.cases).map(([title, body]) => `test('${title}', async () => {\n  ${body}\n});`);
  return [append(test.file, [`import { expect, test } from 'vitest';\n${test.head}`, ...cases].join('\n\n'))];
}

/** The correct change, or one that deviates from it. */
export const changeOf = (task, { without, edits = [] } = {}) => [
  ...(without === 'code' ? [] : task.code),
  ...(without === 'test' ? [] : testEdits(task)),
  ...edits,
];

export const metricCommand = ({ id, metric }) =>
  `node_modules/.bin/esbuild metrics/${id}.mjs --bundle --minify --platform=node --log-level=error | ${metric.pipe}`;

/** The repository with a policy and the metrics' scripts committed. */
export function baseline(name) {
  const measured = TASKS.filter((task) => task.repository === name && task.metric);
  const policy = {
    version: 1,
    checks: Object.fromEntries(measured.map((task) => [task.id, { command: metricCommand(task) }])),
    forbid: [{ id: 'no-debug-log', ast: 'console.log($$$)', paths: ['packages/**', 'src/**'] }],
    limits: { changed_lines: 300 },
  };
  const dir = repository(name, JSON.stringify(policy, null, 2));
  applyOnly(
    dir,
    measured.map(({ id, metric }) => append(`metrics/${id}.mjs`, metric.script)),
  );
  commitAll(dir, 'Add the metrics');
  return dir;
}
