// What line proof costs, on a fixed sample of twins: against StrykerJS, and as a part of a final check.
import { seconds } from '../table.mjs';
import { finalCheck } from './judge.mjs';
import { RUNNERS } from './packages.mjs';
import { runStryker } from './stryker.mjs';

const FOR_EACH_RUNNER = 3;
const NO_PROOF = { OGUARD_PROOF_BUDGET: '0' };

/** For each runner, the pair in the middle of each third of its pairs. */
export function sampleOf(pairs) {
  return Object.keys(RUNNERS).flatMap((runner) => {
    const own = pairs.filter(({ repository }) => repository.runner === runner);
    return Array.from({ length: FOR_EACH_RUNNER }, (_, index) => own[Math.floor(((index + 0.5) * own.length) / FOR_EACH_RUNNER)]);
  });
}

async function timeCheck(change, env) {
  const { seconds: whole, changedLines } = await finalCheck(change, env);
  const breaks = (changedLines?.files ?? []).flatMap(({ lines }) => lines).flatMap((line) => line.breaks ?? []);
  return { whole, proof: (changedLines?.duration_ms ?? 0) / 1000, tried: breaks.length, lines: changedLines?.total };
}

/**
 * Under its task, a check tries the tests that are offered as proof even with no budget. With no task it does not, so there
 * `off` starts no experiment at all. The order alternates, since one check warms the disk's cache for the next.
 */
export async function timeTwin(change, index, { stryker, overhead }) {
  const timing = { runner: change.repository.runner, task: {}, plain: {} };
  const settings = Object.entries({ ...(overhead && { off: NO_PROOF }), on: {} });
  for (const [name, each] of Object.entries({ task: change, plain: { ...change, task: undefined } }))
    for (const [setting, env] of index % 2 ? settings.toReversed() : settings) timing[name][setting] = await timeCheck(each, env);
  return { ...timing, stryker: stryker ? await runStryker(change) : undefined };
}

export async function timeModule(change) {
  return { runner: change.repository.runner, plain: { on: await timeCheck(change) }, stryker: await runStryker(change) };
}

export function describeTiming({ id }, { task, plain, stryker }) {
  const ours = ({ on, off }) =>
    `${on.tried} breaks in ${seconds(on.proof)}, the check in ${seconds(on.whole)}${off ? ` and ${seconds(off.whole)} without` : ''}`;
  const theirs = stryker
    ? [`StrykerJS: killed ${stryker.killed ?? 0} of ${stryker.mutants} in ${seconds(stryker.seconds ?? 0)}`]
    : [];
  return [id, ...(task ? [`under its task: ${ours(task)}`] : []), `with no task: ${ours(plain)}`, ...theirs].join('\n    ');
}
