// Whose entries of the remote cache count here, and how each one's are told from the others'.
import { createHmac } from 'node:crypto';
import { readSigner, seal, SIGNING_KEY, trustedFor, unseal } from '@oguard/contract';
import type { Key, Provision } from '@oguard/model';
import { isCi, parseJson } from '@oguard/os';
import { digest } from '@oguard/util';

/** An origin is a signer's public key, `ci` or `any`. Unless the policy says otherwise, CI takes only what CI made. */
export const trustedOrigins = (provisions: Provision[]): string[] =>
  (trustedFor(provisions, 'evidence') ?? [isCi() ? 'ci' : 'any']).filter((origin) => origin !== 'none');

/** Writes entries as one origin. */
export interface Author {
  origin: string;
  write(entry: object): string;
}

/** Only a holder of the cache's access token can make this. Where CI has a token of its own, nobody else can speak as CI. */
const tokenMark = (text: string): string =>
  createHmac('sha256', process.env.NX_SELF_HOSTED_REMOTE_CACHE_ACCESS_TOKEN ?? '')
    .update(text)
    .digest('hex');

const ANYONE: Author = { origin: 'any', write: (entry) => JSON.stringify(entry) };
const CI: Author = {
  origin: 'ci',
  write(entry) {
    const text = JSON.stringify(entry);
    return JSON.stringify({ text, mark: tokenMark(text) });
  },
};

/** Who this machine can write as. Under a policy that names signers, only one of those can write. */
export function authorsFor(origins: string[]): Author[] {
  if (origins.includes('any')) return [ANYONE];
  // Developers' machines look among anyone's entries.
  if (origins.includes('ci')) return [CI, ANYONE];
  const key = process.env[SIGNING_KEY];
  const signer = key ? readSigner(key) : undefined;
  return signer && origins.includes(signer.publicKey)
    ? [{ origin: signer.publicKey, write: (entry) => seal('evidence', entry, signer) }]
    : [];
}

/** Each origin has entries of its own, so that nobody can take another's place. Nx's hashes are decimal. */
export const hashOf = (key: Key, origin: string): string =>
  BigInt(`0x${digest(key, origin === 'ci' ? tokenMark(origin) : origin)}`).toString();

/** Undefined unless the text is that origin's. */
export function readEntry(stored: string | undefined, origin: string): unknown {
  if (stored === undefined || origin === 'any') return parseJson(stored);
  if (origin === 'ci') {
    const { text, mark } = (parseJson(stored) ?? {}) as { text?: unknown; mark?: unknown };
    return typeof text === 'string' && mark === tokenMark(text) ? parseJson(text) : undefined;
  }
  const opened = unseal('evidence', stored, [origin]);
  return 'payload' in opened ? opened.payload : undefined;
}
