// Words for what a decision covers, the same on the page, in a terminal and in a pull request.
import type { DecisionCover, TreeDiff } from '@oguard/model';
import { counted } from './wording.ts';

export const DIFF_IS_GONE = 'That version of the code is no longer stored: the guard or git has pruned it.';

export interface CoverPart {
  what: 'sinceApproval' | 'covered' | 'later';
  /** It holds none but the guard's own words. */
  title: string;
  diffs: TreeDiff[];
}

function reachText({ reach, diffs, findings }: DecisionCover): string {
  const files = diffs.reduce((sum, diff) => sum + diff.files.length + diff.unlisted, 0);
  if (reach === 'files')
    return `The answer covers exactly this change${files > 0 ? ` to ${counted(files, 'file')}` : ''}. A further edit there asks again.`;
  if (reach === 'finding')
    return `The answer covers only what this finding says.${diffs.length > 0 ? ' It is part of this change.' : ''}`;
  if (findings.length === 0) return 'The answer covers the request as it is worded.';
  return `The answer covers the request as it is worded, which settles ${counted(findings.length, 'finding')}${diffs.length > 0 ? ' in this change' : ''}.`;
}

export function coverParts(cover: DecisionCover): CoverPart[] {
  const { sinceApproval, later, decision } = cover;
  const parts: CoverPart[] = [{ what: 'covered', title: reachText(cover), diffs: cover.diffs }];
  if (sinceApproval) parts.unshift({ what: 'sinceApproval', title: 'Changed since the approval', diffs: [sinceApproval.diff] });
  const since = decision === 'approved' ? 'the approval' : 'this was asked';
  if (later) parts.push({ what: 'later', title: `Changed since ${since}, and not covered`, diffs: [later] });
  return parts;
}
