import { activeSession } from '@oguard/contract';
import { head } from '@oguard/git';
import type { Baseline, HookEvent, Reply } from '@oguard/model';
import { importReport } from '@oguard/promises';
import { instructions } from '@oguard/report';
import { clip, GuardError } from '@oguard/util';
import { joined, type HookContext } from '../context.ts';
import { aboutOthers } from '../ownership.ts';

export async function atStart(hook: HookContext, { source }: HookEvent<'session.start'>): Promise<Reply> {
  await importReport(hook.ledgers, hook.trees);
  const tree = hook.tree();
  const baseline = source === 'new' ? baselineAt(hook) : undefined;
  hook.update((conversation) => {
    // After a compaction the agent may have forgotten what it was told, and its last edit may be unchecked.
    if (source === 'compact') return Object.assign(conversation, { told: [] });
    return Object.assign(conversation, { tree, opening: conversation.opening ?? (baseline && { baseline, at: Date.now() }) });
  });
  const session = activeSession(hook.root, hook.store);
  const open =
    session &&
    `The open objective is a ${session.contract.kind}: "${clip(session.contract.goal, 160)}". To go on with it, run \`oguard check\`. For other work, start anew.`;
  return joined({ context: instructions(hook.program) }, { context: open }, aboutOthers(hook));
}

function baselineAt(hook: HookContext): Baseline | undefined {
  try {
    return { commit: head(hook.root).commit, tree: hook.tree().id };
  } catch (error) {
    // A repository with no commit has no baseline yet.
    if (error instanceof GuardError) return undefined;
    throw error;
  }
}
