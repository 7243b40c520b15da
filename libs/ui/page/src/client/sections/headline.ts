// Where the work stands, in a word or two and a sentence.
import { counted } from '@oguard/util';
import type { Snapshot, VerdictView } from '../../snapshot.ts';

export interface Headline {
  word: string;
  tone: 'good' | 'bad' | 'warn' | 'ask' | 'plain';
  detail: string;
}

type Standing = Pick<Snapshot, 'verdict' | 'error' | 'objective' | 'decisions' | 'edits'>;

const lastWas = ({ status }: VerdictView): string => `The last verdict was a ${status === 'warn' ? 'warning' : status}.`;

/** Rejections that the verdict names, or that came after it. An edit since may have undone what they were about. */
function rejectionIn({ verdict, decisions, edits }: Standing): Headline | undefined {
  if (edits) return undefined;
  const findings = verdict?.findings ?? [];
  const fresh = decisions.filter(
    ({ id, decision, decidedAt = 0 }) =>
      decision === 'rejected' && (decidedAt > (verdict?.at ?? 0) || findings.some((finding) => finding.id === id)),
  );
  const titles = fresh.map(({ title }) => title);
  // An earlier verdict is shown without the decisions of today.
  if (decisions.length === 0 && !verdict?.outdated)
    titles.push(...findings.filter((each) => each.rejected).map(({ message }) => message));
  if (titles.length === 0) return undefined;
  const more = titles.length > 1 ? ` (and ${titles.length - 1} more)` : '';
  const isRequest = fresh.length > 0 && fresh.every(({ rule }) => rule === 'amendment' || rule === 'exception');
  const next = isRequest ? 'The agent has to do without it.' : 'The agent has to undo it.';
  return { word: 'Rejected', tone: 'bad', detail: `A person said no: ${titles[0]!.replace(/\.?$/, '')}${more}. ${next}` };
}

/** `isPast`: it is about an earlier verdict, on which the end of its session has no bearing. */
export function headlineOf(standing: Standing, isPast = false): Headline {
  const { verdict, error, objective, decisions, edits } = standing;
  if (error) return { word: 'No verdict', tone: 'bad', detail: `${error.message} ${error.next_action}` };
  if (objective?.state === 'abandoned' && !isPast) {
    const detail = `The session was closed without proof, and what it changed was left as it is. ${verdict ? lastWas(verdict) : 'It was never checked.'}`;
    return { word: 'Abandoned', tone: 'warn', detail };
  }
  const rejection = rejectionIn(standing);
  if (rejection) return rejection;
  if (!verdict) return { word: 'Not checked yet', tone: 'plain', detail: 'Run `oguard check` for a verdict on the change.' };
  if (!verdict.outdated) return ofVerdict(verdict, objective !== null);
  const approved = decisions.filter(({ decision, decidedAt = 0 }) => decision === 'approved' && decidedAt > verdict.at).length;
  const why = approved > 0 && !edits ? `A person has given ${counted(approved, 'approval')} since.` : verdict.outdated;
  return { word: 'Out of date', tone: 'plain', detail: `${lastWas(verdict)} ${why} The next \`oguard check\` renews it.` };
}

function ofVerdict(verdict: VerdictView, hasObjective: boolean): Headline {
  const { status, next, complete, findings, findingCount, mode } = verdict;
  const blocks = findings.filter(({ severity }) => severity === 'block');
  const first = (blocks.find(({ needs_approval }) => !needs_approval) ?? findings[0])?.message ?? '';
  const detail = findingCount > 1 ? `${first.replace(/\.$/, '')} (and ${counted(findingCount - 1, 'more finding')})` : first;
  if (next === 'ask_human') {
    const warnings = findings.length - blocks.length;
    const sentences = [
      'What blocks it is for you to decide.',
      ...(warnings > 0 ? [`It also has ${counted(warnings, 'warning')}.`] : []),
      ...(complete ? [] : ['Some checks have no result yet.']),
    ];
    return { word: 'Waiting for you', tone: 'ask', detail: sentences.join(' ') };
  }
  if (status === 'block') return { word: 'Blocked', tone: 'bad', detail };
  if (!complete) return { word: 'Incomplete', tone: 'warn', detail };
  if (status === 'warn')
    return { word: mode === 'fast' ? 'Passing so far, with warnings' : 'Passed with warnings', tone: 'warn', detail };
  if (verdict.fileCount === 0)
    return { word: 'Nothing changed', tone: 'plain', detail: 'The work does not differ from its baseline.' };
  if (mode === 'fast')
    return {
      word: 'Passing so far',
      tone: 'good',
      detail: 'The fast check found nothing. `oguard finish` asks for all the proof.',
    };
  return {
    word: 'Passed',
    tone: 'good',
    detail: `The final check found nothing to mend${hasObjective ? ', and no proof is owed' : ''}.`,
  };
}
