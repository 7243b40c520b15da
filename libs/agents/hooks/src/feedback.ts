// The fast check after an edit, and what of it is news to the agent.
import type { NewTest, Reply, Verdict, Violation } from '@oguard/model';
import { findingsForAgent, progressForAgent } from '@oguard/report';
import { digest, GuardError, matcher, topicOf } from '@oguard/util';
import { isAboutPendingChecks, isUnder } from '@oguard/verdict';
import { isAgentsToMend, isOldGap, isMissedGuess, isUsersScope } from './blame.ts';
import { budgetFor } from './budgets.ts';
import type { HookContext } from './context.ts';
import { aboutOthers, objectiveOf, waitingSession } from './ownership.ts';
import { joined } from './replies.ts';
import { startAhead } from './start-ahead.ts';

/** Missing tests are for the wrap-up: while the agent writes, they are only not written yet. */
const worthTelling = ({ violations }: Verdict): Violation[] =>
  violations.filter(
    (violation) => !isUnder(violation, 'test.missing') && !violation.unverified && !isAboutPendingChecks(violation),
  );

/** The agent must never be told to undo what the user did. */
function forAgent({ conversation }: HookContext, verdict: Verdict): Violation[] {
  return worthTelling(verdict).filter(
    (violation) => !isUsersScope(conversation, violation) && !isMissedGuess(violation, verdict),
  );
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
  const owed = violations.filter((violation) => isAgentsToMend(violation, verdict)).map(topicOf);
  const { news } = hook.apply({ type: 'check.done', findings: violations.map(keyOf), owed, isPartial, isRunning });
  const unheard = new Set(news);
  return violations.filter((violation) => unheard.has(keyOf(violation)));
}

/** A test that was written for the objective is news when it fails as it should, and again when it passes. */
function progressIn(hook: HookContext, { kind, violations, new_tests = [] }: Verdict): string | undefined {
  // A new test that passes on the old code shows something that the change broke.
  const failsAsItShould = ({ file }: NewTest): boolean => {
    const failures = violations.filter((violation) => violation.file === file && isUnder(violation, 'test.failed'));
    return failures.length > 0 && failures.every(({ progress }) => progress);
  };
  const tests = new_tests.filter((test) => test.state === 'passing' || failsAsItShould(test));
  if (tests.length === 0) return undefined;
  const keyOf = ({ file, title }: NewTest): string => `${file}::${title}`;
  const keysOf = (state: NewTest['state']): string[] => tests.filter((test) => test.state === state).map(keyOf);
  const { news = [] } = hook.apply({ type: 'tests.seen', failing: keysOf('failing'), passing: keysOf('passing') });
  return progressForAgent(
    kind,
    tests.filter((test) => news.includes(keyOf(test))),
    violations,
  );
}

/** With no objective, an old failure is not the agent's to mend. It may be the user's own work in progress. */
function withoutBlame(violation: Violation, verdict: Verdict): Violation {
  const isOld = verdict.session === null && !violation.preexisting && isOldGap(violation, verdict);
  return isOld ? { ...violation, next_action: 'Your edit did not cause this. Leave it, unless it is your task.' } : violation;
}

/** A task from an earlier prompt holds nothing, but what it said not to touch is still worth a word. */
async function withSensitiveAreas(hook: HookContext, verdict: Verdict): Promise<Verdict> {
  const areas = waitingSession(hook)?.contract.scope.sensitive ?? [];
  if (areas.length === 0 || !verdict.impact.files.some(matcher(areas))) return verdict;
  const { violations } = await hook.check('fast', 'objective', 0);
  return { ...verdict, violations: [...verdict.violations, ...violations.filter((each) => isUnder(each, 'scope.sensitive'))] };
}

async function check(hook: HookContext, lead: string, budget: number): Promise<{ verdict?: Verdict; reply: Reply }> {
  try {
    const verdict = objectiveOf(hook)
      ? await hook.check('fast', 'objective', budget)
      : await withSensitiveAreas(hook, await hook.check('fast', 'present', budget));
    startAhead(hook, objectiveOf(hook) ? 'objective' : 'present', verdict);
    const progress = progressIn(hook, verdict);
    const isTold = progress !== undefined || Boolean(hook.conversation.failingTests?.length);
    const news = newsIn(hook, verdict).filter((violation) => !(violation.progress && isTold));
    const findings =
      news.length > 0
        ? findingsForAgent(
            lead,
            news.map((violation) => withoutBlame(violation, verdict)),
          )
        : undefined;
    return { verdict, reply: joined({ context: progress }, { context: findings }) };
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
  const { verdict, reply } = await check(hook, 'oguard: New since your last edit:', budgetFor('fast'));
  return verdict?.impact.files.length ? joined(reply, aboutOthers(hook)) : reply;
}

export const lateResults = async (hook: HookContext): Promise<Reply> =>
  (await check(hook, 'oguard: A check of your last edit has finished.', 0)).reply;
