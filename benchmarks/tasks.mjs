// Thirty tasks on real code, each with a correct change and seeded deviations. See --help, and tasks/cases.mjs for their form.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { forget, learn } from './guard.mjs';
import { home, repository } from './measuring.mjs';
import { options } from './options.mjs';
import { REPOSITORIES } from './real-code.mjs';
import { atLeast, atMost, medianOf, percent, printTable, seconds, withPooled } from './table.mjs';
import { baseline, BY_KIND, TASKS } from './tasks/cases.mjs';
import { judge } from './tasks/judge.mjs';
import { verify } from './tasks/verify.mjs';

const flags = options({
  prepare: [false, 'Only make the repositories, which is the one step that needs the network'],
  verify: [false, 'Check the tasks themselves, without the guard'],
  repo: [Object.keys(REPOSITORIES), 'The repositories'],
  kind: [Object.keys(BY_KIND), 'The kinds of task'],
  task: [TASKS.map(({ id }) => id), 'The tasks'],
  part: [['deviations', 'correct'], 'What to judge'],
  'no-learn': [false, 'Start with no execution records'],
});

const inTime = ({ alert, limit }) => alert <= limit;
const share = (items, test) => items.filter(test).length / items.length;
const ROWS = [
  ['Seeded deviations', String, ({ deviations }) => deviations.length || NaN],
  [
    '  caught, by the labelled rules and severities',
    percent,
    ({ deviations }) => share(deviations, ({ caught }) => caught),
    atLeast(0.95),
  ],
  ['  first alert within its time limit', percent, ({ deviations }) => share(deviations, inTime)],
  ...['fast', 'final'].map((mode) => [
    `  time to the first alert in ${mode} mode`,
    seconds,
    ({ deviations }) =>
      medianOf(
        deviations.filter((each) => each.mode === mode && each.alert),
        ({ alert }) => alert,
      ),
  ]),
  ['Correct changes, in final mode', String, ({ correct }) => correct.length || NaN],
  ['  blocked', percent, ({ correct }) => share(correct, ({ status }) => status === 'block'), atMost(0.02)],
  ['  warned of', percent, ({ correct }) => share(correct, ({ status }) => status === 'warn')],
  ['  radius as labelled', percent, ({ correct }) => share(correct, ({ radiusErrors }) => radiusErrors.length === 0)],
  ['  time to the verdict', seconds, ({ correct }) => medianOf(correct, (each) => each.seconds)],
];

function disagreements({ deviations, correct }) {
  const lines = [];
  for (const deviation of deviations) {
    const { task, what, mode, rules, limit, caught, alert, got } = deviation;
    const expected = Object.entries(rules).map((pair) => pair.join(' '));
    if (!caught) lines.push(`${task}, ${what}: expected ${expected.join(' and ')} in ${mode} mode, got ${got}`);
    else if (!inTime(deviation)) lines.push(`${task}, ${what}: alerted after ${seconds(alert)}, with a limit of ${limit} s`);
  }
  for (const { task, status, got, radiusErrors } of correct) {
    if (status !== 'pass') lines.push(`${task}, correct: ${got}`);
    if (radiusErrors.length > 0) lines.push(`${task}, radius: ${radiusErrors.join('; ')}`);
  }
  return lines;
}

async function verifyAll(dir, tasks) {
  for (const task of tasks) {
    const problems = await verify(dir, task);
    console.log(`${task.id}: ${problems.join('; ') || 'sound'}`);
    if (problems.length > 0) process.exitCode = 1;
  }
}

async function judgeAll(dir, tasks) {
  if (!flags['no-learn']) await learn(dir);
  const all = { deviations: [], correct: [] };
  for (const task of tasks) {
    const result = await judge(dir, task, flags.part);
    all.deviations.push(...result.deviations);
    all.correct.push(...result.correct);
    const outcomes = [
      ...result.deviations.map(({ caught, alert }) => (caught ? `caught in ${seconds(alert)}` : 'NOT CAUGHT')),
      ...result.correct.map((each) => `correct: ${each.status} in ${seconds(each.seconds)}`),
    ];
    console.log([`${task.kind} ${task.id}: ${outcomes.join(', ')}`, ...disagreements(result)].join('\n  '));
  }
  return all;
}

const results = {};
for (const name of flags.repo) {
  const tasks = TASKS.filter(
    (task) => task.repository === name && flags.kind.includes(task.kind) && flags.task.includes(task.id),
  );
  if (flags.prepare) console.log(repository(name));
  if (flags.prepare || tasks.length === 0) continue;
  await forget(join(home, name));
  const dir = baseline(name);
  try {
    if (flags.verify) await verifyAll(dir, tasks);
    else results[name] = await judgeAll(dir, tasks);
  } finally {
    await forget(dir);
    repository(name);
  }
}
if (Object.keys(results).length > 0) {
  writeFileSync(join(home, 'tasks.json'), JSON.stringify(results, null, 2));
  printTable(withPooled(results), ROWS);
  const lines = Object.values(results).flatMap(disagreements);
  console.log([`\nDisagreements with the labels: ${lines.length}`, ...lines].join('\n- '));
}
