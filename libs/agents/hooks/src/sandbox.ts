// Where the host confines the agent's commands, an edit to a test must be no way out of that.
import { tmpdir } from 'node:os';
import { SANDBOX_CAUSE } from '@oguard/common';
import type { Host } from '@oguard/hosts';
import type { HookEvent, Violation } from '@oguard/model';
import { confineCommands, hostSandbox } from '@oguard/os';
import { findingId, unique } from '@oguard/util';
import { isUnder } from '@oguard/verdict';

export interface Confined {
  host: Host;
  event: HookEvent;
  root: string;
}

/** Call it before anything of the repository's can run. A stop may judge several worktrees. */
export async function followHostSandbox({ host, event, root }: Confined): Promise<void> {
  if (/^(off|0|false)$/i.test(process.env.OGUARD_SANDBOX ?? '')) return;
  const sandbox = await host.sandboxOf(event, root);
  const earlier = hostSandbox()?.writable ?? [];
  if (sandbox) confineCommands({ ...sandbox, writable: unique([...earlier, ...sandbox.writable, root, tmpdir()]) });
}

/** Rules that ask for evidence which only a run can give. */
const WANTS_A_RUN =
  /^(check\.unknown|acceptance\.unknown|bugfix\.no-reproduction|feature\.nothing-new|metric\.not-improved|\w+\.unproven)$/;

/** The agent is not held for evidence that a sandbox kept from us. */
export function withoutSandboxGaps(violations: Violation[]): Violation[] {
  const gap = findingId('check.unknown', SANDBOX_CAUSE);
  return violations.some(({ id }) => id === gap) ? violations.filter(({ rule_id }) => !WANTS_A_RUN.test(rule_id)) : violations;
}

/** A test may hide why it failed. */
export const sandboxHint = (violations: Violation[]): string | undefined =>
  hostSandbox() && violations.some((violation) => isUnder(violation, 'test.failed'))
    ? 'If a test fails only in your sandbox, run `oguard check --mode final` outside it.'
    : undefined;
