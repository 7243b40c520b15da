// Whose entries of the remote cache count here, and how each one's are told from the others'.
import { createHmac } from 'node:crypto';
import { readSigner, seal, SIGNING_KEY, trustedFor, unseal } from '@oguard/contract';
import type { Key, Provision } from '@oguard/model';
import { isCi, parseJson } from '@oguard/os';
import { digest } from '@oguard/util';

/** A source is a signer's public key, `ci` or `any`. Unless the policy says otherwise, CI takes only what CI made. */
export const sourcesOf = (provisions: Provision[]): string[] =>
  (trustedFor(provisions, 'evidence') ?? [isCi() ? 'ci' : 'any']).filter((source) => source !== 'none');

/** Writes entries as one source. */
export interface Author {
  source: string;
  write(entry: object): string;
}

/** Only a holder of the cache's access token can make this. Where CI has a token of its own, nobody else can speak as CI. */
const tokenMark = (text: string): string =>
  createHmac('sha256', process.env.NX_SELF_HOSTED_REMOTE_CACHE_ACCESS_TOKEN ?? '')
    .update(text)
    .digest('hex');

const ANYONE: Author = { source: 'any', write: (entry) => JSON.stringify(entry) };
const CI: Author = {
  source: 'ci',
  write(entry) {
    const text = JSON.stringify(entry);
    return JSON.stringify({ text, mark: tokenMark(text) });
  },
};

/** Who this machine can write as. Under a policy that names signers, only one of those can write. */
export function authorsFor(sources: string[]): Author[] {
  if (sources.includes('any')) return [ANYONE];
  // Developers' machines look among anyone's entries.
  if (sources.includes('ci')) return [CI, ANYONE];
  const key = process.env[SIGNING_KEY];
  const signer = key ? readSigner(key) : undefined;
  return signer && sources.includes(signer.publicKey)
    ? [{ source: signer.publicKey, write: (entry) => seal('evidence', entry, signer) }]
    : [];
}

/** Each source has entries of its own, so that nobody can take another's place. Nx's hashes are decimal. */
export const hashOf = (key: Key, source: string): string =>
  BigInt(`0x${digest(key, source === 'ci' ? tokenMark(source) : source)}`).toString();

/** Undefined unless the text is that source's. */
export function readEntry(stored: string | undefined, source: string): unknown {
  if (stored === undefined || source === 'any') return parseJson(stored);
  if (source === 'ci') {
    const { text, mark } = (parseJson(stored) ?? {}) as { text?: unknown; mark?: unknown };
    return typeof text === 'string' && mark === tokenMark(text) ? parseJson(text) : undefined;
  }
  const opened = unseal('evidence', stored, [source]);
  return 'payload' in opened ? opened.payload : undefined;
}
