// What a person has said, or has been asked, about a finding.
import type { Decision, Request } from '@oguard/model';
import { findingId, matcher } from '@oguard/util';
import type { Approvals, Matter } from './approvals.ts';
import type { NamedFinding } from './finding.ts';
import { isUnder } from './is-under.ts';

type Subject = Pick<
  NamedFinding,
  'rule' | 'identity' | 'file' | 'needsPerson' | 'coversFiles' | 'coversContent' | 'objective' | 'criterion'
>;

export interface Answers extends Matter {
  /** The approval that lets it through: its own, or an exception's. */
  approvedBy: string | undefined;
  isRejected: boolean;
  isQuestion: boolean;
  /** The open request that would settle it. */
  asked: Request | undefined;
  /** An exception for its rule and file, which was asked for other findings. */
  outgrown: Request | undefined;
}

export function answersTo(finding: Subject, allRequests: Request[], approvals: Approvals): Answers {
  const requests = allRequests.filter((request) => bearsOn(request, finding));
  const isQuestion = finding.needsPerson === true || requests.length > 0;
  const matter = matterOf(finding, isQuestion, approvals);
  const own = isQuestion ? approvals.decisionOn(matter) : undefined;
  const naming = requests.filter((request) => approvals.isNamedBy(request, matter));
  const first = (decision: Decision | undefined): Request | undefined => naming.find((each) => each.decision === decision);
  // A rejection of the finding itself outweighs an approved exception.
  const isRejected = own?.decision === 'rejected';
  return {
    ...matter,
    approvedBy: isRejected ? undefined : (first('approved')?.id ?? own?.by),
    isRejected,
    isQuestion,
    asked: first(undefined),
    outgrown: naming.length === 0 ? requests.find(({ decision }) => decision !== 'rejected') : undefined,
  };
}

/** The id of a question includes the content that it is about, so that an answer covers only what the person saw. */
function matterOf(
  { rule, identity, coversFiles: files, coversContent }: Subject,
  isQuestion: boolean,
  approvals: Approvals,
): Matter {
  const topic = findingId(rule, identity);
  if (!isQuestion) return { id: topic, topic, content: undefined, files };
  const content = files ? approvals.contentOf(files) : coversContent;
  return { id: content === undefined ? topic : findingId(rule, `${identity}\0${content}`), topic, content, files };
}

/** Whether a request is about findings such as this one. */
function bearsOn(request: Request, finding: Subject): boolean {
  const isIn = (globs: string[]): boolean => matcher(globs)(finding.file);
  if ('exception' in request) return request.exception.rule === finding.rule && isIn(request.exception.scope);
  // An approved amendment is already part of the contract.
  if (request.decision === 'approved') return false;
  const { scope = [], drop_scope, drop_sensitive = [], drop = [], kind, metric, recovery } = request.amendment;
  if (isUnder(finding, 'scope.expanded')) return isIn(scope) || (scope.length === 0 && drop_scope !== undefined);
  if (isUnder(finding, 'scope.sensitive')) return isIn(drop_sensitive);
  return finding.objective ? (kind ?? metric ?? recovery) !== undefined : drop.includes(finding.criterion ?? '');
}
