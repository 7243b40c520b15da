// When a conversation starts, resumes or is compacted: notes the tree, and teaches the agent to use the guard.
import type { Baseline, HookEvent, Reply } from '@oguard/model';
import { importReport } from '@oguard/promises';
import { instructions } from '@oguard/report';
import { clip, GuardError } from '@oguard/util';
import type { HookContext } from '../context.ts';
import { aboutOthers } from '../ownership.ts';
import { joined } from '../replies.ts';

export async function atStart(hook: HookContext, { source }: HookEvent<'session.start'>): Promise<Reply> {
  await importReport(hook);
  const tree = hook.tree();
  const baseline = source === 'new' ? baselineAt(hook) : undefined;
  hook.apply(source === 'compact' ? { type: 'compacted' } : { type: 'started', tree, baseline });
  const session = hook.session();
  const open =
    session &&
    `The open objective is a ${session.contract.kind}: "${clip(session.contract.goal, 160)}". To go on with it, run \`oguard check\`. For other work, start anew.`;
  return joined({ context: instructions(hook.program) }, { context: open }, aboutOthers(hook));
}

function baselineAt(hook: HookContext): Baseline | undefined {
  try {
    return { commit: hook.head().commit, tree: hook.tree().id };
  } catch (error) {
    // A repository with no commit has no baseline yet.
    if (error instanceof GuardError) return undefined;
    throw error;
  }
}
