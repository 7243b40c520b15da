// When a conversation starts, resumes or is compacted: notes the tree, and teaches the agent to use the guard.
import type { HookEvent, Reply } from '@oguard/model';
import { importReport } from '@oguard/promises';
import { greeting, openObjectiveLine } from '@oguard/report';
import type { HookContext } from '../context.ts';
import { aboutOthers } from '../ownership.ts';
import { baselineAt } from '../progress.ts';
import { joined } from '../replies.ts';

export async function atStart(hook: HookContext, { source }: HookEvent<'session.start'>): Promise<Reply> {
  await importReport(hook);
  const tree = hook.tree();
  const baseline = source === 'new' ? baselineAt(hook, tree.id) : undefined;
  hook.apply(source === 'compact' ? { type: 'compacted' } : { type: 'started', tree, baseline });
  const session = hook.session();
  return joined(
    { context: greeting(hook.program) },
    { context: session && openObjectiveLine(session.contract) },
    aboutOthers(hook),
  );
}
