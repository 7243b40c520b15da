// The same task with no guard, under a stop hook that only runs the project's tests.
import { run } from '../processes.mjs';
import { applyStep } from './steps.mjs';

/** Gives whether each stop is held. A project with no tests has no such hook. */
export async function plainHolds({ dir, env, manager, scripts }, turns) {
  const script = scripts.find((name) => name.startsWith('test'));
  const holds = [];
  for (const { byUser = [], steps } of script ? turns : []) {
    for (const step of [...byUser, ...steps]) applyStep(dir, step);
    const { status } = await run(dir, [manager, 'run', script], { env });
    if (status === null) throw new Error(`${manager} run ${script} did not end in ${dir}`);
    holds.push(status !== 0);
  }
  return holds;
}
