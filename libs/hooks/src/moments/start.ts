import { activeSession } from '@oguard/contract';
import { importReport } from '@oguard/ledgers';
import { clip, GuardError, type Baseline, type HookEvent, type Reply } from '@oguard/model';
import { instructions } from '@oguard/report';
import { head } from '@oguard/system';
import { aboutOthers } from '../ownership.ts';
import { joined, type Scene } from '../scene.ts';

export async function atStart(scene: Scene, { source }: HookEvent<'session.start'>): Promise<Reply> {
  await importReport(scene.ledgers, scene.trees);
  const tree = scene.tree();
  const baseline = source === 'new' ? baselineAt(scene) : undefined;
  scene.update((conversation) => {
    // After a compaction the agent may have forgotten what it was told, and its last edit may be unchecked.
    if (source === 'compact') return Object.assign(conversation, { told: [] });
    return Object.assign(conversation, { tree, opening: conversation.opening ?? (baseline && { baseline, at: Date.now() }) });
  });
  const session = activeSession(scene.root, scene.store);
  const open =
    session &&
    `The open objective is a ${session.contract.kind}: "${clip(session.contract.goal, 160)}". To go on with it, run \`oguard check\`. For other work, start anew.`;
  return joined({ context: instructions(scene.program) }, { context: open }, aboutOthers(scene));
}

function baselineAt(scene: Scene): Baseline | undefined {
  try {
    return { commit: head(scene.root).commit, tree: scene.tree().id };
  } catch (error) {
    // A repository with no commit has no baseline yet.
    if (error instanceof GuardError) return undefined;
    throw error;
  }
}
