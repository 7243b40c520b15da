// Proves an improvement by measuring both sides of the change.
import type { Contract, Metric, Proof, TreeId } from '@oguard/model';
import { digest } from '@oguard/util';
import type { ProofContext } from './context.ts';
import { whyNoCheck } from './criteria.ts';
import { differenceOf, median, ROUNDS, type Difference, type Side } from './samples.ts';

type Outcome = Omit<Proof, 'what' | 'objective'>;
type Measured = Difference & { text: string; witness: Proof['witness'] };

/** Rounding must not put a gain of exactly the threshold below it. */
const SLACK = 1e-9;

const shown = (value: number): string => String(Number(value.toPrecision(4)));
const describe = (values: Side): string =>
  shown(median(values)) + (new Set(values).size > 1 ? ` (${shown(Math.min(...values))} to ${shown(Math.max(...values))})` : '');

export function metricProofs(context: ProofContext, objective: Contract, metric: Metric): Proof[] {
  const least = metric.min_change ?? 0;
  const main = measure(context, metric, ({ gain, bestCase, certain, text, witness }) => {
    const wanted = least > 0 ? `, and ${least}% better was asked for` : '';
    if (certain && gain > 0 && gain >= least - SLACK) return { state: 'proven', evidence: text, witness };
    return certain || bestCase < least
      ? { state: 'missing', evidence: `${text}${wanted}.`, witness }
      : { state: 'unknown', evidence: `${text}, which is within noise`, isWithinNoise: true, witness };
  });
  const others = (metric.hold ?? []).map((other) =>
    measure(context, other, ({ gain, certain, text, witness }) =>
      certain && -gain > (other.max_change ?? 0) + SLACK
        ? { state: 'missing', evidence: `${text}, and it may worsen by ${other.max_change ?? 0}% at most.`, witness }
        : { state: 'proven', evidence: text, witness },
    ),
  );
  return [{ what: 'metric', objective, ...main }, ...others.map((outcome) => ({ what: 'hold' as const, objective, ...outcome }))];
}

/** Runs the command on a copy of each side in turn, with more repeats while the difference may be noise. */
function measure(
  context: ProofContext,
  { check: name, direction }: Pick<Metric, 'check' | 'direction'>,
  judge: (measured: Measured) => Outcome,
): Outcome {
  const check = context.plan.metrics.find(({ id }) => id === `metric:${name}`);
  if (!check)
    return context.plan.postponed.has(`metric:${name}`)
      ? { state: 'pending', evidence: `${whyNoCheck(context.plan, `metric:${name}`)}.` }
      : { state: 'unknown', evidence: whyNoCheck(context.plan, name) };
  const witness = { check };
  if (check.obstacle || check.command.noBaseline)
    return { state: 'unknown', evidence: check.obstacle?.reason ?? `${name} may not run on the baseline`, witness };
  const notes = context.change.files.filter(({ role, status }) => role === 'prose' && status === 'added').map(({ path }) => path);
  // Both sides are measured by today's harness, so editing that improves nothing.
  const trees: TreeId[] = [
    context.trees.baselineWith([...context.change.testSide, ...context.change.harnessOf(check.command), ...notes]),
    context.trees.subject,
  ];
  if (trees[0] === trees[1]) return { state: 'missing', evidence: `Nothing that ${name} measures has changed.`, witness };

  let measured: Measured | undefined;
  for (const { size, critical } of ROUNDS) {
    // The key holds both trees: a sample from another hour, under another load, is not comparable.
    const rounds = Array.from({ length: size }, (_, index) =>
      trees.map((tree) =>
        context.evidence.ask({
          check,
          tree,
          files: [],
          repeat: true,
          urgent: true,
          key: digest(check.setting, trees, tree, index),
        }),
      ),
    );
    for (const [side, where] of ['the baseline', 'the change'].entries()) {
      const failed = rounds.map((round) => round[side]).find((result) => result && result.value === undefined);
      if (failed)
        return {
          state: 'unknown',
          evidence: `On ${where}, ${failed.obstacle?.reason ?? `${failed.failedBuild} failed`}`,
          witness,
        };
    }
    if (rounds.flat().includes(undefined)) return { state: 'pending', evidence: `${name} is being measured.` };
    const [before, after] = [0, 1].map((side) => rounds.map((round) => round[side]!.value!)) as [Side, Side];
    const difference = differenceOf(before, after, direction, critical);
    const change =
      difference.gain === 0 ? 'no change' : `${shown(Math.abs(difference.gain))}% ${difference.gain > 0 ? 'better' : 'worse'}`;
    measured = {
      ...difference,
      witness,
      text: `${name} went from ${describe(before)} to ${describe(after)} over ${size} runs each: ${change}`,
    };
    if (difference.certain) break;
  }
  return judge(measured!);
}
