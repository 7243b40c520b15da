// node ahead.cjs ROOT CONVERSATION WORK TREE
import { logFault } from '@oguard/conversation';
import { openRepository, workAhead } from '@oguard/engine';
import { stepGate } from '@oguard/gate';
import type { TreeId, Work } from '@oguard/model';
import { hasState } from '@oguard/os';
import { GuardError } from '@oguard/util';

const [root = '', conversation = '', work, tree] = process.argv.slice(2);

async function main(): Promise<void> {
  if (hasState(root)) await workAhead(openRepository(root, stepGate), { conversation, work: work as Work, tree: tree as TreeId });
}

main().catch((error: unknown) => {
  // It was cancelled, or met what the next check will report.
  if (error instanceof GuardError || !hasState(root)) return;
  logFault(root, { host: conversation.split(':')[0]!, event: 'work ahead of the stop', conversation }, error);
});
