// The final check at a stop, after a round that changed the tree.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Reply, Verdict, Violation } from '@oguard/model';
import { findingsForAgent, findingsForUser } from '@oguard/report';
import { GuardError, listed } from '@oguard/util';
import { isUnder } from '@oguard/verdict';
import type { HookContext } from '../context.ts';
import { forAgent, newsIn, worthTelling } from '../feedback.ts';
import { ownSession } from '../ownership.ts';
import { changedInRound } from '../progress.ts';
import { joined } from '../replies.ts';
import { sandboxHint, withoutSandboxGaps } from '../sandbox.ts';
import { observe } from '../watchers/run-watchers.ts';
import type { Owed } from './stop-promises.ts';

/** Homework that ends within this is shown with this stop, and not with the next prompt. */
const HOMEWORK_MS = 4000;

export async function checkAtStop(hook: HookContext, owed: Owed): Promise<Reply> {
  const tree = hook.tree();
  const session = ownSession(hook);
  const verdict = await hook.check('final').catch((error: unknown) => {
    // Breaking a manifest or the policy must be no way out of a hold.
    const isOwnDoing = error instanceof GuardError && error.file !== undefined && changedInRound(hook).includes(error.file);
    if (session && isOwnDoing && hook.apply({ type: 'hold.wanted', findings: [error.message] }).isDue) return error;
    throw error;
  });
  if (verdict instanceof GuardError)
    return { hold: `oguard: Nothing can be checked until you mend this. ${verdict.message} ${verdict.nextAction}` };
  newsIn(hook, verdict);
  hook.apply({ type: 'stop.checked', tree, isVerified: hasVerified(verdict, session !== undefined) });

  const mendable = session
    ? withoutSandboxGaps(forAgent(hook, verdict)).filter(
        ({ severity, needs_approval }) => severity === 'block' && !needs_approval,
      )
    : [];
  const holds = mendable.length > 0;
  const findings = [...mendable.map(({ id }) => id), ...owed.ids];
  if (findings.length > 0 && hook.apply({ type: 'hold.wanted', findings }).isDue) {
    const lead = 'oguard: The objective is not met yet. Mend this before you finish:';
    return joined(
      { hold: holds ? findingsForAgent(lead, mendable, 'oguard check --mode final') : undefined },
      { hold: sandboxHint(mendable) },
      { hold: owed.hold },
    );
  }

  const homework: Promise<unknown>[] = [];
  const observed = await observe(hook, homework);
  await Promise.race([Promise.all(homework), sleep(HOMEWORK_MS)]);
  // An agent that is let go is not nudged on by another route.
  return joined(
    { notice: report(verdict, holds) },
    { notice: owed.notice },
    findings.length > 0 ? { notice: observed.notice } : observed,
  );
}

/** The guard's own check verifies a change if it ran tests that reach all of it, or if it proved a declared objective. */
function hasVerified({ checks, violations, complete, status, impact }: Verdict, declared: boolean): boolean {
  const isCosmetic = status === 'pass' && impact.risk === 'low' && impact.symbols.length === 0;
  const tested = checks.some(({ kind, status: result }) => kind === 'test' && (result === 'passed' || result === 'failed'));
  return (
    isCosmetic ||
    status === 'block' ||
    (declared && complete && checks.length > 0) ||
    (tested && !violations.some((violation) => isUnder(violation, 'test.missing')))
  );
}

function leadFor(violations: Violation[], letGo: boolean): string {
  if (letGo) return 'The agent was held and did not mend this, so it was let go. It is unresolved, and no pass:';
  const blocks = violations.filter(({ severity }) => severity === 'block');
  if (blocks.length === 0) return 'This change has warnings:';
  return blocks.every(({ needs_approval }) => needs_approval) ? 'This waits for you:' : 'This change is blocked:';
}

function report(verdict: Verdict, letGo: boolean): string | undefined {
  const violations = worthTelling(verdict);
  const lines = [
    ...(violations.length > 0 ? [findingsForUser(`oguard: ${leadFor(violations, letGo)}`, violations)] : []),
    ...(verdict.pending.length > 0
      ? [
          `oguard: Not verified yet, as ${listed(verdict.pending)} did not finish in time. \`oguard check --mode final\` waits for the result.`,
        ]
      : []),
  ];
  return lines.join('\n') || undefined;
}
