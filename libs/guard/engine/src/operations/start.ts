import { resolve } from 'node:path';
import {
  activeSession,
  contractFromFlags,
  openSession,
  readContract,
  resolveBaseline,
  withConstraintsBound,
  type ContractFlags,
  type Unfinished,
} from '@oguard/contract';
import { applyEvent, baselineOfWork, isTakenUp } from '@oguard/conversation';
import type { Conversation, Session } from '@oguard/model';
import type { Repository, Store } from '@oguard/store';
import { leftBehindBy } from '../pipeline/unfinished.ts';
import { undefinedChecks, withSuggestedScope } from './setup/discover.ts';

export interface StartRequest extends ContractFlags {
  /** A contract file to read the objective from. Its path is relative to `cwd`. */
  contract?: string;
  cwd: string;
  /** The agent's conversation that opens the session, if there is one. */
  conversation: Conversation | undefined;
  baseline?: string;
  /** Close the open session although it has blocks. */
  replace?: boolean;
}

export interface Started {
  session: Session;
  undefinedChecks: string[];
  /** The session that was open before, and what it leaves behind. */
  replaced: Session | undefined;
  unfinished: Unfinished | undefined;
}

/** Declares an objective and opens a session. All that can fail comes first, so a bad start leaves the open session as it was. */
export async function startSession(repository: Repository, { cwd, conversation, ...request }: StartRequest): Promise<Started> {
  const { root, store, trees } = repository;
  const file = request.contract;
  const declared = file === undefined ? contractFromFlags(request) : await readContract(resolve(cwd, file), file);
  const revision = request.baseline ?? declared.baseline;
  const opening = revision === undefined ? baselineOfWork(trees, conversation?.opening) : undefined;
  const baseline = opening ?? resolveBaseline(trees, revision);
  const unknown = await undefinedChecks(repository, declared.contract);
  const contract = declared.file === undefined ? await withSuggestedScope(repository, declared.contract) : declared.contract;
  const open = activeSession(root, store);
  const unfinished = open && (await leftBehindBy(repository, open));
  const { session, replaced } = openSession(trees, store, {
    contract: withConstraintsBound(contract, () => trees.list(baseline.tree).files.keys()),
    baseline,
    unfinished,
    replace: request.replace ?? hasUserMovedOn(store, open, conversation),
    conversation: conversation?.key,
  });
  if (replaced && conversation) applyEvent(store, conversation.key, { type: 'task.dropped', session: replaced.id });
  return { session, undefinedChecks: unknown, replaced, unfinished };
}

/** The open session is from before the user's last prompt, and no other conversation is at work on it. */
function hasUserMovedOn(store: Store, open: Session | undefined, conversation: Conversation | undefined): boolean {
  if (!open || !conversation || isTakenUp(store, open, conversation)) return false;
  const owner = open.conversation ?? conversation.key;
  return owner === conversation.key || store.conversations.get(owner).ended === true;
}
