// What a person has said, or has been asked, about a finding.
import type { Decision, FactSet, Finding, Matter, Request } from '@oguard/model';
import { findingId } from '@oguard/util';

type Subject = Pick<
  Finding,
  'rule' | 'identity' | 'file' | 'needsPerson' | 'coversFiles' | 'coversContent' | 'objective' | 'criterion'
>;

export interface Answers extends Matter {
  /** The approval that lets it through: its own, or an exception's. */
  approvedBy: string | undefined;
  isRejected: boolean;
  /** The open request that would settle it. */
  asked: Request | undefined;
  /** An exception for its rule and file, which was asked for other findings. */
  outgrown: Request | undefined;
}

/** Whether a request is about findings such as this one. */
function bearsOn(request: Request, finding: Subject, facts: FactSet): boolean {
  if ('exception' in request)
    return request.exception.rule === finding.rule && facts.matches(request.exception.scope, finding.file);
  const { scope = [], drop_scope, drop_sensitive = [], drop = [], kind, metric, recovery } = request.amendment;
  if (request.decision === 'approved') return false;
  if (finding.rule === 'scope.expanded')
    return facts.matches(scope, finding.file) || (scope.length === 0 && drop_scope !== undefined);
  if (finding.rule === 'scope.sensitive') return facts.matches(drop_sensitive, finding.file);
  return finding.objective ? (kind ?? metric ?? recovery) !== undefined : drop.includes(finding.criterion ?? '');
}

export function answersTo(finding: Subject, facts: FactSet): Answers {
  const { rule, identity, coversFiles: files } = finding;
  const { approvals } = facts;
  const requests = facts.requests.filter((request) => bearsOn(request, finding, facts));
  const isQuestion = finding.needsPerson === true || requests.length > 0;
  const content = !isQuestion ? undefined : files ? approvals.contentOf(files) : finding.coversContent;
  const topic = findingId(rule, identity);
  const matter = { id: content === undefined ? topic : findingId(rule, `${identity}\0${content}`), topic, content, files };

  const own = isQuestion ? approvals.decisionOn(matter) : undefined;
  const naming = requests.filter((request) => approvals.isNamedBy(request, matter));
  const first = (decision: Decision | undefined): Request | undefined => naming.find((each) => each.decision === decision);
  // A person's word on the finding itself is the more exact one.
  const approvedBy = own?.decision === 'rejected' ? undefined : (first('approved')?.id ?? own?.by);
  return {
    ...matter,
    approvedBy,
    isRejected: own?.decision === 'rejected',
    asked: first(undefined),
    outgrown: naming.length === 0 ? requests.find(({ decision }) => decision !== 'rejected') : undefined,
  };
}
