// Undoes each hunk of a bugfix by itself, and sees whether any check misses it.
import { objectivesOf } from '@oguard/contract';
import type { CheckOutcome, Hunk, Result, Review, TestName, UnneededHunk } from '@oguard/model';
import { isTestEdit } from './changed-files.ts';
import type { ProofContext } from './context.ts';
import { compareVersions } from './line-proof/line-proof.ts';
import { confined, editedRequest } from './plain-runs.ts';
import { timeOf } from './time-limits.ts';

/** A fix with more hunks than this is a larger piece of work, and no single hunk stands out. */
const MOST_HUNKS = 12;

type Reviewed = Pick<Review, 'checkOutcomes' | 'reproduction' | 'lineProof'>;

/** One run at a time, after all else, while the budget that line proof left over lasts. */
export function findUnneeded(context: ProofContext, { checkOutcomes, reproduction, lineProof }: Reviewed): UnneededHunk[] {
  const { contract, plan, change, evidence } = context;
  const isOnlyFix = objectivesOf(contract).every(({ kind }) => kind === 'bugfix');
  if (!isOnlyFix || reproduction?.state !== 'proven' || !lineProof || lineProof.budgetLeftMs === 0 || evidence.isWaiting())
    return [];
  const all = change.edits.hunks();
  const hunks = all.filter(({ path }) => !plan.sideSuites.some(({ isOn, reaches }) => !isOn && reaches.includes(path)));
  const others = change.files.filter(
    ({ path, role, cosmetic }) =>
      !change.testSide.has(path) && !cosmetic && role !== 'prose' && role !== 'guard' && !all.some((hunk) => hunk.path === path),
  );
  // The reproduction fails without a change's only hunk.
  if (all.length + others.length < 2 || all.length > MOST_HUNKS || [...plan.postponed.keys()].includes('test')) return [];

  const budget = new Budget(lineProof.budgetLeftMs);
  const unneeded: UnneededHunk[] = [];
  for (const hunk of hunks.filter(({ effect }) => effect !== 'none')) {
    const stages = stagesFor(context, hunk, checkOutcomes, reproduction.witness?.check.id);
    const isWorthUndoing =
      stages.length > 0 && (hunk.effect !== 'unclear' || confirm(context, hunk, checkOutcomes) !== undefined);
    const isSpare =
      isWorthUndoing && !evidence.isWaiting() && stages.every((stage) => passesUndone(context, hunk, stage, budget));
    const confirmed = isSpare ? confirm(context, hunk, checkOutcomes) : undefined;
    if (evidence.isWaiting()) break;
    if (!confirmed) continue;
    const { undone: _undone, effect: _effect, ...place } = hunk;
    const testFiles = stages.flat().filter(({ check }) => check.command.kind === 'test');
    unneeded.push({ ...place, ...confirmed, testFiles: testFiles.length, nearest: nearestTest(hunk, testFiles, lineProof) });
  }
  return unneeded;
}

/**
 * Undefined unless the hunk changes behaviour. A comparison that finds nothing may not have reached the difference, so it
 * outweighs only a text that leaves room for doubt.
 */
function confirm(
  context: ProofContext,
  { path, undone, effect }: Hunk,
  checkOutcomes: CheckOutcome[],
): Pick<UnneededHunk, 'difference'> | undefined {
  const compared = compareVersions(context, checkOutcomes, path, undone);
  if (compared === 'pending') return undefined;
  const shown = compared.find((each) => each.shown)?.shown;
  if (shown) return { difference: `${shown.summary}.` };
  const isSame = compared.length > 0 && compared.every(({ state }) => state === 'same');
  return effect === 'surely-changes' || (effect === 'changes' && !isSame) ? {} : undefined;
}

/** The likeliest to fail come first. Nothing where no test reaches the hunk, or one of the checks cannot tell. */
function stagesFor(
  { change }: ProofContext,
  { path }: Hunk,
  checkOutcomes: CheckOutcome[],
  witness: string | undefined,
): CheckOutcome[][] {
  const seeing = checkOutcomes.filter(({ check: { id, command, covers, footprint } }) =>
    command.kind === 'test'
      ? covers.includes(path)
      : id === witness || command.kind === 'command' || (command.kind === 'typecheck' && footprint.files.includes(path)),
  );
  const tests = seeing.filter(({ check }) => check.command.kind === 'test');
  if (
    tests.length === 0 ||
    seeing.some(({ check, result }) => !result || result.status === 'unknown' || check.command.noBaseline)
  )
    return [];
  const first = seeing.filter(
    ({ check }) => check.id === witness || (check.command.kind === 'test' && isTestEdit(change, check.files[0] ?? '')),
  );
  const later = seeing.filter((outcome) => !first.includes(outcome));
  const stages = [first, later.filter((outcome) => tests.includes(outcome)), later.filter((outcome) => !tests.includes(outcome))];
  return stages.filter((stage) => stage.length > 0);
}

/** False too while a run is still to come, and where there is no time for it. */
function passesUndone(context: ProofContext, { path, undone }: Hunk, stage: CheckOutcome[], budget: Budget): boolean {
  if (!budget.allows(stage.map(({ result }) => result!))) return false;
  const results = stage.map((outcome) =>
    context.evidence.ask({ ...confined(editedRequest(context, outcome, [[path, undone]])), optional: true }),
  );
  budget.spend(results.flatMap((result) => result ?? []));
  return results.every((result, index) => result !== undefined && failsNoMore(result, stage[index]!.result!));
}

const failsNoMore = (undone: Result, now: Result): boolean =>
  undone.status === 'passed' ||
  (undone.status === 'failed' &&
    undone.failures.every(({ level, title }) => level === 'test' && now.failures.some((failure) => failure.title === title)));

function nearestTest(
  { path, line, lastLine }: Hunk,
  tests: CheckOutcome[],
  { files }: NonNullable<Reviewed['lineProof']>,
): TestName | undefined {
  const lines =
    files?.find((file) => file.path === path)?.lines.filter((each) => each.line >= line && each.line <= lastLine) ?? [];
  const [file] = tests.toSorted((a, b) => a.check.distance - b.check.distance)[0]!.check.files;
  return (
    lines.flatMap((each) => each.tests).find(({ name }) => name !== '') ?? (file === undefined ? undefined : { file, name: '' })
  );
}

/** It counts stored results too, so that a second check goes as far as the first. */
class Budget {
  constructor(private leftMs: number) {}

  /** By what the same checks took on the change itself. */
  allows(results: Result[]): boolean {
    const ownMs = results.reduce((sum, { durationMs = 0 }) => sum + durationMs, 0);
    return this.leftMs > 0 && Math.min(ownMs, costOf(results)) <= this.leftMs;
  }

  spend(results: Result[]): void {
    this.leftMs -= costOf(results);
  }
}

/** Files that ran in one process share its time. */
function costOf(results: Result[]): number {
  const byProcess = new Map(results.map((result, index) => [result.span?.join() ?? index, timeOf(result)]));
  return [...byProcess.values()].reduce((sum, time) => sum + time, 0);
}
