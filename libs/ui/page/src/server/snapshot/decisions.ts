// What waits for a person, what they have answered, and what each answer covers.
import { questionOf } from '@oguard/contract';
import { Covers, type Differ, type LastVerdict } from '@oguard/engine';
import type { Request } from '@oguard/model';
import { approvalIdOf } from '@oguard/report';
import type { Repository, Store } from '@oguard/store';
import { allVisible } from '@oguard/util';
import { isUnder } from '@oguard/verdict';
import type { DecisionView } from '../../snapshot.ts';

const MOST_COVERS = 100;

/** The agent's requests, the findings that wait for a person and that no request covers, and answers to take back. */
export function decisionViews(
  requests: Request[],
  last: LastVerdict | undefined,
  findings: Store['findings'],
  workBegan: number,
): DecisionView[] {
  const answered = new Map(findings.answered().map((each) => [each.id, each]));
  const asked = requests.map((request): DecisionView => ({
    id: request.id,
    title: `The agent asks to ${questionOf(request)}`,
    rule: 'exception' in request ? 'exception' : 'amendment',
  }));
  const waiting = (last?.verdict.violations ?? [])
    .filter((each) => each.needs_approval || each.rejected || answered.has(each.id))
    .filter((each) => !asked.some(({ id }) => id === approvalIdOf(each)))
    .map(({ id, rule_id, message, carried_from }): DecisionView => ({
      id,
      title: message,
      rule: rule_id,
      isCarried: !!carried_from,
    }));

  const listed = new Set([...asked, ...waiting].map(({ id }) => id));
  const inUse = new Set(last?.verdict.approved.map(({ by }) => by));
  const given = [
    // An approved step runs in every session, and no verdict names it.
    ...[...answered.values()].filter(
      (each) => each.at >= workBegan || inUse.has(each.id) || (each.decision === 'approved' && isUnder(each, 'check.unknown')),
    ),
    // What was taken back is a question again, though no check has said so yet.
    ...(last ? findings.revokedSince(last.at).filter(({ id }) => inUse.has(id)) : []),
  ]
    .filter(({ id }) => !listed.has(id))
    .map(({ id, rule_id, message }): DecisionView => ({ id, title: message, rule: rule_id }));
  return [...asked, ...waiting, ...given].map((view) => {
    const { decision, at } = answered.get(view.id) ?? {};
    return { ...view, decision, decidedAt: at };
  });
}

/** Open questions get the room first. `now` is the tree of the work as it stands. */
export async function withCovers(
  repository: Repository,
  differ: Differ,
  views: DecisionView[],
  now: string | undefined,
): Promise<DecisionView[]> {
  const covers = new Covers(repository, { room: { changedLines: 4000, bytes: 500_000 }, longestLine: 2000 }, differ);
  const found = new Map<string, DecisionView['cover']>();
  for (const { id } of views.toSorted((a, b) => Number(!!a.decision) - Number(!!b.decision)).slice(0, MOST_COVERS)) {
    const cover = await covers.of(id, now);
    found.set(id, cover && { ...cover, findings: allVisible(cover.findings) });
  }
  return views.map((view) => ({ ...view, cover: found.get(view.id) }));
}
