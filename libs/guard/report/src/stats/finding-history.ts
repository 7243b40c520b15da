// The life of each finding within its task.
import type { PastVerdict } from '@oguard/model';
import { groupBy, unique } from '@oguard/util';
import { BUILT_IN_RULES, isUnder } from '@oguard/verdict';

interface FindingHistory {
  rule: string;
  blocked: boolean;
  /** The verdict that first had it. */
  first: PastVerdict;
  /** Since the last verdict that would have had it, how many other patches were checked, and how many prompts came. */
  late: { patches: number; turns: number | undefined };
  /** Whether two patches mended it. Undefined while that is open, or if a person settled it. */
  mendedInTwo: boolean | undefined;
  /** A person overruled it, or a failure went away with no edit. */
  wasFalse: boolean;
}

/** Proof that is still owed, and what was not seen, are no deviations. */
const isDeviation = (rule: string): boolean => !isUnder({ rule }, 'check.unknown') && BUILT_IN_RULES.get(rule)?.fast !== 'silent';

const has = (verdict: PastVerdict, id: string): boolean => verdict.findings.some((each) => each.id === id);

/** A fast check leaves out some of what a final one finds. */
const wouldShow = (verdict: PastVerdict, first: PastVerdict): boolean =>
  !verdict.partial && (verdict.mode === 'final' || first.mode === 'fast');

/** A task is a session, or without one all the work on one baseline. */
export function findingHistoriesIn(history: PastVerdict[]): FindingHistory[] {
  return [...groupBy(history, ({ session, baseline }) => session ?? baseline).values()].flatMap((task) => {
    const seen = new Set<string>();
    return task.flatMap((verdict, index) =>
      verdict.findings
        .filter(({ id, rule_id }) => isDeviation(rule_id) && !seen.has(id) && seen.add(id))
        .map(({ id, rule_id }) => historyOf(id, rule_id, task.slice(0, index), verdict, task.slice(index + 1))),
    );
  });
}

function historyOf(id: string, rule: string, before: PastVerdict[], first: PastVerdict, after: PastVerdict[]): FindingHistory {
  const blind = before.slice(before.findLastIndex((each) => wouldShow(each, first)) + 1);
  const approvals = after.flatMap(({ approved }) => approved.filter((each) => each.id === id));
  const gone = after.findIndex((each) => wouldShow(each, first) && !has(each, id));
  const showing = [first, ...after.slice(0, gone < 0 ? undefined : gone)].filter((each) => has(each, id));
  const patchesUpTo = (verdicts: PastVerdict[]): number => unique([first, ...verdicts].map(({ tree }) => tree)).length - 1;
  const withoutEdit = gone >= 0 && showing.some(({ tree }) => tree === after[gone]!.tree);
  const blocked = showing.some(({ findings }) => findings.some((each) => each.id === id && each.severity === 'block'));
  const outlivedTwo = patchesUpTo(after.slice(0, after.lastIndexOf(showing.at(-1)!) + 1)) >= 2;
  return {
    rule,
    blocked,
    first,
    late: {
      patches: patchesUpTo(blind),
      turns: first.turn === undefined ? undefined : unique([first, ...blind].flatMap(({ turn }) => turn ?? [])).length - 1,
    },
    mendedInTwo:
      approvals.length > 0 || withoutEdit
        ? undefined
        : gone >= 0
          ? patchesUpTo(after.slice(0, gone + 1)) <= 2
          : outlivedTwo
            ? false
            : undefined,
    wasFalse:
      blocked && (approvals.length > 0 ? approvals.some(({ overruled }) => overruled) : withoutEdit && rule.endsWith('.failed')),
  };
}
