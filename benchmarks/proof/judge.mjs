// One change as an agent would hand it in: a session, the edits, and a final check. The guard starts with no state.
import { forget, oguard } from '../guard.mjs';
import { apply, writeOnly } from './changes.mjs';

const each = (flag, values) => values.flatMap((value) => [flag, value]);

/** Gives the seconds that the final check took, and what its verdict says. */
export async function finalCheck(change, env) {
  const { dir, task } = change;
  const guard = (...args) => oguard(dir, args, { env });
  await forget(dir);
  writeOnly(dir, {});
  try {
    const terms = [...each('--acceptance', task.criteria), ...each('--constraint', task.constraints)];
    const session = (await guard('start', '--kind', task.kind, '--goal', task.goal, ...terms)).answer;
    apply(change);
    for (const [index, test] of task.prove.entries()) await guard('prove', session.acceptance[index].id, '--test', test);
    const { seconds, answer } = await guard('check', '--mode', 'final', '--full');
    const { status, complete, violations, acceptance, changed_lines: changedLines } = answer;
    return { seconds, status, complete, violations, acceptance, changedLines };
  } finally {
    await forget(dir);
  }
}
