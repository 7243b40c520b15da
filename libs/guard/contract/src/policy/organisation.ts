// The signed policy, which is the top layer.
import { statSync } from 'node:fs';
import { isAbsolute, join, posix } from 'node:path';
import type { Provision } from '@oguard/model';
import { findInstalled, readJson, readText } from '@oguard/os';
import { GuardError } from '@oguard/util';
import { isPublicKey, unseal, type Dated } from '../signatures.ts';
import { provisionsOf } from './provisions.ts';

export interface SignedPolicy extends Dated {
  /** As it is shown: from the repository root, or as it was given. */
  file: string;
  policy: string;
  signer: string;
}

const DEFAULT_FILE = 'oguard-policy.json';

/** Keys, or files that hold them, separated by commas or lines. */
export function keysIn(given: string): string[] {
  return given
    .split(/[,\n]|\s(?=ed25519:)/)
    .map((each) => each.trim())
    .filter(Boolean)
    .flatMap((each) => {
      const keys = (each.startsWith('ed25519:') ? each : (readText(each) ?? '')).split(/\s+/).filter(isPublicKey);
      if (keys.length > 0) return keys;
      throw new GuardError(
        'invalid-key',
        'A trusted key is neither a public key nor a file that holds one.',
        'Give the line that `oguard policy keygen` printed, or the path of its .pub file.',
      );
    });
}

/** Where the policy is, and who may have signed it. The environment is outside any change, so it has the last word. */
export function organisationOf(provisions: Provision[]): { source: string | undefined; keys: string[] } {
  const [named] = provisionsOf(provisions, 'organisation');
  const { OGUARD_POLICY: source, OGUARD_TRUSTED_KEYS: keys } = process.env;
  return { source: source || named?.policy, keys: keys ? keysIn(keys) : (named?.keys ?? []) };
}

function locate(dir: string, source: string): { file: string; path: string } {
  const own = isAbsolute(source) ? source : join(dir, source);
  const installed = source.startsWith('.') || isAbsolute(source) || readText(own) ? undefined : findInstalled(dir, source);
  if (installed === undefined) return { file: posix.normalize(source), path: own };
  const manifest = readJson(join(installed, 'package.json')) as { oguard?: { policy?: string } } | undefined;
  const inner = statSync(installed).isDirectory() ? String(manifest?.oguard?.policy ?? DEFAULT_FILE) : '';
  return { file: posix.join('node_modules', source, inner), path: join(installed, inner) };
}

/** Throws unless a trusted key signed it as it stands, and it has not expired. */
export function openSignedPolicy(dir: string, source: string, keys: string[]): SignedPolicy {
  const { file, path } = locate(dir, source);
  const text = readText(path);
  if (text === undefined)
    throw new GuardError(
      'policy-missing',
      `The organisation's policy is missing: ${file}`,
      'Restore the file, or install the package that holds it.',
    );
  const opened = unseal<{ policy: unknown }>('policy', text, keys);
  if ('payload' in opened) return { ...opened.payload, policy: String(opened.payload.policy), file, signer: opened.signer };
  throw new GuardError(
    `policy-${opened.problem}`,
    `The organisation's policy, ${file}, cannot be used: ${opened.why}.`,
    keys.length === 0
      ? 'Name the trusted keys in OGUARD_TRUSTED_KEYS, or under organisation.keys in the committed policy.'
      : 'Restore it, or get a current one from its owners.',
  );
}

/** A valid signature does not make it right to go back to an earlier policy. */
export function refuseRollback(now: SignedPolicy, earlier: string | undefined, keys: string[]): void {
  const was = earlier === undefined ? undefined : unseal('policy', earlier, keys);
  if (was && 'payload' in was && was.payload.issued > now.issued)
    throw new GuardError(
      'policy-changed',
      `The organisation's policy, ${now.file}, was replaced by one that was signed earlier.`,
      'Restore it, or have its owners sign it again.',
    );
}
