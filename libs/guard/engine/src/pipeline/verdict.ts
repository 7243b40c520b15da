// The last step of a check: from the evidence to a verdict.
import { workHasBegun } from '@oguard/contract';
import type { Verdict } from '@oguard/model';
import { promiseContextOf, receiptFor } from '@oguard/promises';
import type { Reviewed } from '@oguard/proof';
import type { Waiting } from '@oguard/runner';
import { unique } from '@oguard/util';
import { judge, pendingIds, type Lookups, type Tally } from '@oguard/verdict';
import { factsAfterRuns, factsBeforeRuns, type Afterwards, type FactsBeforeRuns } from '../facts/gather.ts';
import { lookupsFor } from '../facts/lookups.ts';
import type { Inspection } from '../inspection/inspect.ts';
import type { Question } from '../inspection/question.ts';
import { keepProvenLines } from '../results/proven-lines.ts';
import type { InspectedPlan } from './plan.ts';

/** Judges one change, as often as new evidence comes in. */
export class Judge {
  private readonly facts: FactsBeforeRuns;
  private readonly lookups: Lookups;

  constructor(
    private readonly inspection: Inspection,
    private readonly plan: InspectedPlan,
    question: Question,
    private readonly tally: Pick<Tally, 'carried' | 'since' | 'owns'> & { startedAt: number },
  ) {
    const { repository, change } = inspection;
    this.facts = factsBeforeRuns(repository, change, inspection, plan, question);
    this.lookups = lookupsFor(repository, change, inspection, plan);
  }

  verdictOn({ review, lacking }: Reviewed, afterwards: Afterwards = {}): Verdict {
    const { carried, since, owns, startedAt } = this.tally;
    return judge(factsAfterRuns(this.facts, this.plan, review, afterwards), this.lookups, {
      tree: this.inspection.change.subject.id,
      pending: pendingIds(unique(lacking.filter(({ optional }) => !optional).map(({ check }) => check.id)), this.plan),
      skipped: [...this.plan.skipped, ...review.needless].reduce((sum, { files }) => sum + Math.max(1, files.length), 0),
      carried,
      since,
      owns,
      stoppedReuse: [...this.plan.stoppedReuse, ...review.stoppedReuse],
      durationMs: Date.now() - startedAt,
    });
  }

  /** Whether the agent has something to correct already, whatever the other runs say. */
  blocks(evidence: Reviewed): boolean {
    return this.verdictOn(evidence).next === 'correct';
  }
}

/** The files of the working tree that were edited since the check began. */
export function editedDuring({ repository, change }: Inspection, { staged, commit, budgetMs }: Question & Waiting): string[] {
  // With a zero budget nothing ran, so do not look for edits made during the check.
  if (staged || commit || budgetMs === 0) return [];
  const drift = repository.trees.drift(change.worktree);
  return drift ? [...drift.moved, ...drift.appeared] : [];
}

/** A final verdict on the whole change says which promises it keeps. */
export async function receiptOf(
  { repository, mode, task, change }: Inspection,
  question: Question,
): Promise<Pick<Verdict, 'receipt'>> {
  if (mode !== 'final' || question.shard) return {};
  const conversation = question.conversation ?? task.session?.conversation;
  return { receipt: await receiptFor(promiseContextOf(repository), conversation, change.subject.id) };
}

/** Stores the findings, so that a person can approve them, and the verdict as the session's last. */
export function saveVerdict(
  { repository: { store, trees }, task: { session, requests }, change }: Inspection,
  verdict: Verdict,
): void {
  const begins = session && !session.begun && workHasBegun(trees, session, change.worktree);
  store.transaction(() => {
    if (begins) store.sessions.markBegun(session.id);
    store.findings.note(verdict.violations);
    // Each is written again, which keeps it from being pruned.
    for (const stopped of verdict.reuse_stopped ?? []) store.records.stopReuse(stopped);
    // `approve` must know the exceptions that came in a contract file too.
    for (const { id, summary, ...asked } of requests)
      if ('exception' in asked && !store.findings.get(id))
        store.findings.note([{ id, rule_id: asked.exception.rule, message: summary, next_action: '', needs_approval: true }]);
    if (!verdict.shard) keepProvenLines(store, change.subject, verdict);
    if (session) store.sessions.saveVerdict(session.id, verdict);
  });
}
