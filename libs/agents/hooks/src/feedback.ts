// The fast check after an edit, and what of it is news to the agent.
import type { Reply, Verdict, Violation } from '@oguard/model';
import { declaration, findingsForAgent } from '@oguard/report';
import { digest, GuardError, isGuardFile, isProse, topicOf } from '@oguard/util';
import { isAboutPendingChecks, isUnder } from '@oguard/verdict';
import type { HookContext } from './context.ts';
import { aboutOthers, ownSession } from './ownership.ts';
import { changedSince } from './progress.ts';
import { joined } from './replies.ts';

/** Missing tests are for the wrap-up: while the agent writes, they are only not written yet. */
export const worthTelling = ({ violations }: Verdict): Violation[] =>
  violations.filter((violation) => !isUnder(violation, 'test.missing') && !isAboutPendingChecks(violation));

/** The agent must never be told to undo what the user did. */
export function forAgent({ conversation: { usersFiles = [] } }: HookContext, verdict: Verdict): Violation[] {
  return worthTelling(verdict).filter(({ rule_id, file }) => !(rule_id.startsWith('scope.') && usersFiles.includes(file)));
}

/** Notes a verdict's findings as told, and returns those that were not. */
export function newsIn(hook: HookContext, verdict: Verdict): Violation[] {
  const violations = forAgent(hook, verdict);
  const isPartial = verdict.pending.length > 0;
  // A question is told once, however often its file is edited, and once more after each approval of it.
  const approvals = violations.some(({ topic }) => topic) ? hook.store.findings.approvals() : [];
  const keyOf = (violation: Violation): string =>
    topicOf(violation) + (approvals.find((approval) => topicOf(approval) === violation.topic)?.id ?? '');
  // After a block the other checks are cancelled, and there is nothing to wait for.
  const isRunning = isPartial && hook.store.jobs.states().length > 0;
  const { news } = hook.apply({ type: 'check.done', findings: violations.map(keyOf), isPartial, isRunning });
  const unheard = new Set(news);
  return violations.filter((violation) => unheard.has(keyOf(violation)));
}

async function check(hook: HookContext, budget?: number): Promise<{ verdict?: Verdict; reply: Reply }> {
  try {
    const verdict = await hook.check('fast', budget);
    const news = newsIn(hook, verdict);
    const lead = budget === 0 ? 'oguard: A check of your last edit has finished.' : 'oguard: New since your last edit:';
    return { verdict, reply: news.length > 0 ? { context: findingsForAgent(lead, news, 'oguard check') } : {} };
  } catch (error) {
    hook.apply({ type: 'check.failed' });
    if (!(error instanceof GuardError) || /^(internal|state-)/.test(error.code)) throw error;
    if (error.code === 'no-commit') return { reply: {} };
    hook.log(error);
    return {
      reply: hook.apply({ type: 'remark.wanted', name: digest(error.message) }).isDue
        ? { context: `oguard could not check your edit: ${error.message} ${error.nextAction}` }
        : {},
    };
  }
}

export async function afterEdit(hook: HookContext): Promise<Reply> {
  ownSession(hook);
  const { verdict, reply } = await check(hook);
  if (!verdict?.impact.files.length) return reply;
  const undeclared =
    verdict.session === null && changedSince(hook, hook.taskStart().tree).some((path) => !isProse(path) && !isGuardFile(path));
  const reminder =
    undeclared && hook.apply({ type: 'remark.wanted', name: 'declare' }).isDue
      ? `oguard: You are editing with no objective. Declare it: ${declaration(hook.program)}`
      : undefined;
  return joined(reply, { context: reminder }, aboutOthers(hook));
}

export const lateResults = async (hook: HookContext): Promise<Reply> => (await check(hook, 0)).reply;
