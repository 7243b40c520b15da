// Where the host confines the agent's commands, an edit to a test must be no way out of that.
import { tmpdir } from 'node:os';
import { SANDBOX_CAUSE } from '@oguard/common';
import type { Host } from '@oguard/hosts';
import type { HookEvent, Violation } from '@oguard/model';
import { confineCommands, hostSandbox, isOff } from '@oguard/os';
import { findingId, unique } from '@oguard/util';
import { isUnder } from '@oguard/verdict';
import { wantsEvidence } from './blame.ts';

export interface Confined {
  host: Host;
  event: HookEvent;
  root: string;
}

/** Call it before anything of the repository's can run. A stop may judge several worktrees. */
export async function followHostSandbox({ host, event, root }: Confined): Promise<void> {
  if (isOff('OGUARD_SANDBOX')) return;
  const sandbox = await host.sandboxOf(event, root);
  const earlier = hostSandbox()?.writable ?? [];
  if (sandbox) confineCommands({ ...sandbox, writable: unique([...earlier, ...sandbox.writable, root, tmpdir()]) });
}

/** The agent is not held for evidence that a sandbox kept from us. */
export function withoutSandboxGaps(violations: Violation[]): Violation[] {
  const gap = findingId('check.unknown', SANDBOX_CAUSE);
  const isGap = (violation: Violation): boolean => isUnder(violation, 'check.unknown') || wantsEvidence(violation);
  return violations.some(({ id }) => id === gap) ? violations.filter((violation) => !isGap(violation)) : violations;
}

/** A test may hide why it failed. */
export const sandboxHint = (violations: Violation[]): string | undefined =>
  hostSandbox() && violations.some((violation) => isUnder(violation, 'test.failed'))
    ? 'If a test fails only in your sandbox, run `oguard check --mode final` outside it.'
    : undefined;
