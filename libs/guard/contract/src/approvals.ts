// Approvals that travel with a change, so that CI can honour them.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Change, Observation, Provision } from '@oguard/model';
import { writeAtomically } from '@oguard/os';
import { isInside, SIGNED_APPROVALS } from '@oguard/util';
import { loadOwnPolicy, loadPolicy, type PolicySetting } from './policy/load.ts';
import { trustedFor } from './policy/provisions.ts';
import { seal, unseal, type Signer } from './signatures.ts';

interface Approval {
  id: string;
  rule_id: string;
  message: string;
}

/** A file's name comes from its signature, so one that was merged cannot be added again under another. */
const pathOf = (id: string, signature: string): string => `${SIGNED_APPROVALS}/${id}-${signature.slice(0, 8)}.json`;

/** Gives the path that it wrote. */
export function signApproval(root: string, { id, rule_id, message }: Approval, signer: Signer, expires: Date): string {
  const text = seal('approval', { id, rule_id, message }, signer, expires);
  const opened = unseal('approval', text, [signer.publicKey]) as { signature: string };
  writeAtomically(join(root, pathOf(id, opened.signature)), text);
  return pathOf(id, opened.signature);
}

/** A signed copy would go on counting after the approval was taken back. Gives the paths that it deleted. */
export function removeSignedApprovals(root: string, id: string): string[] {
  const folder = join(root, SIGNED_APPROVALS);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^(\w+)-\w{8}\.json$/.exec(name)?.[1] === id) : [];
  for (const name of names) rmSync(join(folder, name));
  return names.map((name) => `${SIGNED_APPROVALS}/${name}`);
}

const isApproval = ({ path, status }: Change): boolean =>
  isInside(path, SIGNED_APPROVALS) && path.endsWith('.json') && (status === 'added' || status === 'renamed');

/** Those that the change adds, as files by id. The baseline's were for earlier changes. */
export async function signedApprovals(
  setting: Omit<PolicySetting, 'isApproved' | 'named'>,
): Promise<{ files: Map<string, string>; refused: Observation[] }> {
  const files = setting.changes.filter(isApproval).map(({ path }) => path);
  if (files.length === 0) return { files: new Map(), refused: [] };
  // The approvers are those from before any approval. An approval may be what replaces a broken signed policy.
  const unapproved = { ...setting, named: [], isApproved: () => false };
  const provisions = await loadPolicy(unapproved).then(
    (policy): Provision[] => policy.provisions,
    async () => (await loadOwnPolicy(unapproved)).provisions,
  );
  const approvers = trustedFor(provisions, 'approvers') ?? [];
  const found: Awaited<ReturnType<typeof signedApprovals>> = { files: new Map(), refused: [] };
  for (const file of files) {
    const opened = unseal<Approval>('approval', setting.trees.read(setting.subject.id, file)!, approvers);
    if ('payload' in opened && file === pathOf(opened.payload.id, opened.signature)) found.files.set(opened.payload.id, file);
    else
      found.refused.push({
        kind: 'approval-refused',
        identity: file,
        file,
        line: 1,
        message: `A signed approval does not count: ${'why' in opened ? opened.why : 'it was copied or renamed'}.`,
        evidence: `The policy's trust.approvers: ${approvers.join(', ') || 'nobody'}`,
      });
  }
  return found;
}
