// One change as an agent would hand it in: a session, the edits, and a final check. The guard starts with no state.
import { forget, oguard } from '../guard.mjs';
import { apply, writeOnly } from './changes.mjs';

const each = (flag, values) => values.flatMap((value) => [flag, value]);

const termsOf = ({ kind, goal, criteria, constraints }) => [
  ...each('--kind', [kind]),
  ...each('--goal', [goal]),
  ...each('--acceptance', criteria),
  ...each('--constraint', constraints),
];

/** Gives the seconds that the final check took, and what its verdict says. A change with no `task` gets no session. */
export async function finalCheck(change, env) {
  const { dir, task } = change;
  const guard = (...args) => oguard(dir, args, { env });
  await forget(dir);
  writeOnly(dir, {});
  try {
    const session = task && (await guard('start', ...termsOf(task))).answer;
    apply(change);
    for (const [index, test] of task?.prove.entries() ?? []) await guard('prove', session.acceptance[index].id, '--test', test);
    const { seconds, answer } = await guard('check', '--mode', 'final', '--full');
    const { status, complete, violations, acceptance, changed_lines: changedLines } = answer;
    return { seconds, status, complete, violations, acceptance, changedLines };
  } finally {
    await forget(dir);
  }
}
