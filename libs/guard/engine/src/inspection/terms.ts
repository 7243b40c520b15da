// What a change is judged by: its contract, the policy, and what people have decided.
import {
  DISCOVERY,
  inForce,
  loadPolicy,
  requestsOf,
  savedContracts,
  signedApprovals,
  sumOf,
  withConstraintsBound,
  type DeclaredContract,
  type PolicyInForce,
} from '@oguard/contract';
import type { Contract, Decision, Observation, Request, Session, Tree } from '@oguard/model';
import { checksNamedBy } from '@oguard/planner';
import type { Repository } from '@oguard/store';
import { findingId } from '@oguard/util';
import { BUILT_IN_RULES } from '@oguard/verdict';
import type { InspectedChange } from './change.ts';
import type { Declared } from './declared.ts';
import { loadPlugins, type Plugins } from './plugins.ts';
import type { Question } from './question.ts';

export interface Terms {
  contract: Contract;
  task: Task;
  policy: Policy;
  decisions: Map<string, Decision>;
  signed: SignedApprovals;
}

/** Where the contract came from, and what it asks of a person. */
export interface Task {
  /** The session that the verdict is about. Undefined when a file's contract is judged instead. */
  session: Session | undefined;
  /** The session that the contract came from, here or on another machine. */
  sessionId: string | null;
  contractFiles: string[];
  requests: Request[];
}

export interface Policy extends PolicyInForce {
  plugins: Plugins;
}

interface SignedApprovals {
  /** The file of each, by finding id. */
  files: Map<string, string>;
  /** Findings about those that do not count. */
  refused: Observation[];
}

export async function loadTerms(
  repository: Repository,
  question: Question,
  declared: Declared,
  change: InspectedChange,
): Promise<Terms> {
  const { trees, store } = repository;
  const { dir, subject, isTakenIn } = change;
  const sides = {
    rules: BUILT_IN_RULES,
    dir,
    trees,
    store,
    subject,
    baseline: trees.list(change.baseline.tree),
    changes: change.files,
  };
  const signed = await signedApprovals(sides);
  const granted = (ids: string[]): [string, Decision][] => ids.map((id) => [id, 'approved']);
  const decisions = new Map([
    ...granted([...signed.files.keys()]),
    ...store.findings.decisions(),
    ...granted(question.approved ?? []),
  ]);
  const { contract, task } = await contractFor(declared, change, sides.baseline, decisions);

  const isApproved = (identity: string): boolean => decisions.get(findingId('policy.loosened', identity)) === 'approved';
  const policy = await loadPolicy({ ...sides, named: [...checksNamedBy(contract).keys()], isApproved });
  const plugins = await loadPlugins(repository, policy.provisions, { ...sides, isApproved, isTakenIn });
  return {
    contract: question.work && question.work !== 'objective' ? { ...contract, undeclared: true } : contract,
    // A verdict on a past commit, or on a share of the checks, says nothing about where the session stands.
    task: change.commit || question.shard ? { ...task, session: undefined } : task,
    policy: { ...policy, loosened: policy.loosened.filter(({ file }) => !isTakenIn(file)), plugins },
    decisions,
    signed,
  };
}

/** Whether the terms may change though no file does: a signature runs out, or a plugin looks elsewhere. */
export function mayExpire({ policy, signed }: Pick<Terms, 'policy' | 'signed'>): boolean {
  return (
    policy.signed?.expires !== undefined ||
    signed.files.size > 0 ||
    policy.plugins.failed.length > 0 ||
    policy.plugins.loaded.some(({ capabilities }) => capabilities.length > 0)
  );
}

/** A contract file comes first, then the contracts saved in the change, then the session's. */
async function contractFor(
  { session, file, aside }: Declared,
  change: InspectedChange,
  baseline: Tree,
  decisions: ReadonlyMap<string, Decision>,
): Promise<Pick<Terms, 'contract' | 'task'>> {
  const live: DeclaredContract = { contract: session?.contract ?? DISCOVERY, session: session?.id };
  const read = file ? [file] : await savedContracts(change.dir, change.isNamed ? change.files : []);
  const found = read.map((each) => ({ ...each, contract: withConstraintsBound(each.contract, () => baseline.files.keys()) }));
  // Where its session is still open, a saved contract may be out of date or edited, and the session speaks for it.
  const current = found.map((each) => (!file && session && each.session === session.id ? { ...live, file: each.file } : each));
  const sources = current.length > 0 ? current : [live];
  const parts = sources.map((source) => {
    const requests = requestsOf(source.contract, source.session ?? null, decisions);
    return { ...source, requests, contract: inForce(source.contract, requests) };
  });
  const excusing = aside ? requestsOf(aside.contract, aside.id, decisions).filter((request) => 'exception' in request) : [];
  return {
    contract: sumOf(parts),
    task: {
      session: sources.length === 1 && sources[0]!.contract === live.contract ? session : undefined,
      sessionId: sources[0]!.session ?? null,
      contractFiles: sources.flatMap((source) => source.file ?? []),
      requests: [...parts.flatMap(({ requests }) => requests), ...excusing],
    },
  };
}
