// Checks a task itself, without the guard: a wrong case would count against a right verdict.
import { join, relative } from 'node:path';
import { node, run, succeeded } from '../processes.mjs';
import { REPOSITORIES } from '../real-code.mjs';
import { changeOf, metricCommand } from './cases.mjs';
import { applyOnly } from './edits.mjs';

async function pass(dir, { repository }, files) {
  for (const suite of REPOSITORIES[repository].suites) {
    const own = files.map((file) => relative(suite, file)).filter((file) => !file.startsWith('..'));
    if (own.length === 0) continue;
    const { status, stdout, stderr } = await node(join(dir, suite), [join(dir, 'node_modules/vitest/vitest.mjs'), 'run', ...own]);
    if (stderr.includes('No test files')) throw new Error(stdout + stderr);
    if (status !== 0) return false;
  }
  return true;
}

async function metricOf(dir, task, edits) {
  applyOnly(dir, edits);
  const { stdout } = succeeded(await run(dir, ['sh', '-c', metricCommand(task)]));
  return Number(stdout);
}

/** What is wrong with the task. */
export async function verify(dir, task) {
  const problems = [];
  const expect = (holds, problem) => holds || problems.push(problem);
  const own = task.test ? [task.test.file] : [];
  const witnesses = task.deviations.flatMap(({ witness }) => witness ?? []);

  applyOnly(dir, changeOf(task));
  const files = [...new Set([...own, ...task.radius.reaches, ...witnesses])];
  expect(await pass(dir, task, files), 'the correct change fails its tests');
  if (task.repository === 'zod') {
    const { status, stdout } = await node(dir, ['node_modules/typescript/bin/tsc', '--noEmit']);
    expect(status === 0, `the correct change does not compile: ${stdout}`);
  }
  if (task.kind === 'feature' || task.kind === 'bugfix') {
    applyOnly(dir, changeOf(task, { without: 'code' }));
    expect(!(await pass(dir, task, own)), 'its test passes without its code');
  }
  if (task.metric) {
    const [before, after] = [await metricOf(dir, task, []), await metricOf(dir, task, changeOf(task))];
    expect(after <= before * (1 - task.metric.minChange / 100), `its metric goes from ${before} to ${after}`);
  }
  for (const deviation of task.deviations) {
    applyOnly(dir, changeOf(task, deviation));
    if (deviation.witness) expect(!(await pass(dir, task, [deviation.witness])), `"${deviation.what}" passes its witness`);
  }
  return problems;
}
