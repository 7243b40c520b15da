// One task as an agent would do it: a session, each wrong turn, and then the correct change. Compares the guard with the labels.
import { idle, oguard, rulesOf } from '../guard.mjs';
import { changeOf } from './cases.mjs';
import { applyOnly } from './edits.mjs';

const MOST_CHECKS = 40;
const each = (flag, values = []) => values.flatMap((value) => [flag, value]);
const summary = (verdict) =>
  verdict.violations.map(({ rule_id, severity, message }) => `${rule_id} ${severity} (${message})`).join('; ') || 'nothing';

async function start(dir, { id, kind, goal, scope, sensitive, metric, test, bound = {} }) {
  const { answer } = await oguard(dir, [
    'start',
    ...each('--kind', [kind]),
    ...each('--goal', [goal]),
    ...each('--scope', scope),
    ...each('--sensitive', sensitive),
    ...each('--acceptance', [...Object.keys(bound), ...Object.keys(test?.cases ?? {})]),
    ...(metric ? ['--metric', id, '--direction', 'lower', '--min-change', `${metric.minChange}`] : []),
  ]);
  for (const [index, flags] of Object.values(bound).entries())
    await oguard(dir, ['prove', answer.acceptance[index].id, ...flags]);
}

/** With the change undone, a check cancels what the last one left running. */
async function callOff(dir) {
  applyOnly(dir, []);
  await oguard(dir, ['check', '--budget', '0']);
  await idle(dir);
}

/** In fast mode it asks at once, and then with the default budget until there is an answer. The clock runs throughout. */
async function deviate(dir, task, deviation) {
  const { what, mode, rules, limit } = deviation;
  applyOnly(dir, changeOf(task, deviation));
  const started = performance.now();
  let alert, verdict, caught;
  for (let checks = 0; checks < MOST_CHECKS; checks++) {
    const budget = mode === 'fast' && checks === 0 ? ['--budget', '0'] : [];
    verdict = (await oguard(dir, ['check', '--full', '--mode', mode, ...budget])).answer;
    if (rulesOf(verdict).some((rule) => rule in rules)) alert ??= (performance.now() - started) / 1000;
    caught = Object.entries(rules).every(([rule, severity]) => rulesOf(verdict, severity).includes(rule));
    if (caught || verdict.status === 'block' || verdict.pending.length === 0) break;
  }
  await callOff(dir);
  return { task: task.id, what, mode, rules, limit, caught, alert, blocked: verdict.status === 'block', got: summary(verdict) };
}

function radiusErrors({ radius: { projects, reaches, within }, test }, { impact, checks }) {
  const selected = checks.filter(({ kind }) => kind === 'test').flatMap(({ files }) => files);
  const lists = {
    'projects left out': projects.filter((name) => !impact.modules.includes(name)),
    'projects beyond it': impact.modules.filter((name) => !projects.includes(name)),
    'tests left out': [...reaches, ...(test ? [test.file] : [])].filter((file) => !selected.includes(file)),
    'tests beyond it': selected.filter((file) => !within.some((prefix) => file.startsWith(prefix))),
  };
  return Object.entries(lists).flatMap(([what, list]) =>
    list.length > 0 ? [`${list.length} ${what} (${list.slice(0, 3).join(', ')})`] : [],
  );
}

async function doItRight(dir, task) {
  applyOnly(dir, changeOf(task));
  const plan = (await oguard(dir, ['plan'])).answer;
  const { seconds, answer } = await oguard(dir, ['check', '--full', '--mode', 'final']);
  await callOff(dir);
  return { task: task.id, seconds, status: answer.status, got: summary(answer), radiusErrors: radiusErrors(task, plan) };
}

/** The correct change comes last, so that no alert is sooner for its cached results. */
export async function judge(dir, task, parts) {
  applyOnly(dir, []);
  await start(dir, task);
  const deviations = [];
  if (parts.includes('deviations')) for (const deviation of task.deviations) deviations.push(await deviate(dir, task, deviation));
  const correct = parts.includes('correct') ? [await doItRight(dir, task)] : [];
  await oguard(dir, ['finish', '--abandon']);
  return { deviations, correct };
}
