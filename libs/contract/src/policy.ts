import { GuardError, POLICY_PATH, unique, validatePolicy, type PolicyFile, type TreeId } from '@oguard/model';
import { digest, type Trees } from '@oguard/system';

const NO_POLICY: PolicyFile = { version: 1 };

export interface PolicyInForce {
  policy: PolicyFile;
  /** Differences from the baseline's policy that are more than additions. */
  loosened: { name: string; identity: string }[];
}

/** The baseline's policy holds. The change may add checks; anything else that it does to them waits for a person. */
export async function loadPolicy(
  trees: Trees,
  current: string | undefined,
  baseline: TreeId,
  isApproved: (identity: string) => boolean,
): Promise<PolicyInForce> {
  const old = trees.read(baseline, POLICY_PATH);
  const now = await parse(current);
  if (old === current) return { policy: now, loosened: [] };
  // A policy that never loaded cannot be loosened, and must be mendable.
  const before = await parse(old).catch((error: unknown) => (error instanceof GuardError ? NO_POLICY : Promise.reject(error)));

  const checks = { ...now.checks };
  const loosened: PolicyInForce['loosened'] = [];
  for (const name of unique([...Object.keys(before.checks ?? {}), 'test', 'typecheck', 'lint'])) {
    const [was, is] = [before, now].map((policy) =>
      Object.entries(policy.checks?.[name] ?? {}).toSorted(([a], [b]) => (a < b ? -1 : 1)),
    );
    const identity = `check ${name} ${digest(was, is)}`;
    if (digest(was) === digest(is) || isApproved(identity)) continue;
    loosened.push({ name, identity });
    const held = before.checks?.[name];
    if (held) checks[name] = held;
    else delete checks[name];
  }
  return { policy: { ...now, checks }, loosened };
}

async function parse(text: string | undefined): Promise<PolicyFile> {
  if (text === undefined) return NO_POLICY;
  // Most repositories have no policy, and do not pay for the YAML parser.
  const { readDocument } = await import('./document.ts');
  return readDocument(text, POLICY_PATH, 'invalid-policy', validatePolicy);
}
