// Ed25519 signatures in DSSE envelopes.
import type * as Crypto from 'node:crypto';
import { parseJson, readText } from '@oguard/os';
import { GuardError } from '@oguard/util';

const crypto = (): typeof Crypto => process.getBuiltinModule('node:crypto');

const PUBLIC_KEY = /^ed25519:([\w-]{43})$/;

export const SIGNING_KEY = 'OGUARD_SIGNING_KEY';

/** A signature for one purpose is good for no other. */
export type Purpose = 'policy' | 'approval' | 'evidence';

const typeOf = (purpose: Purpose): string => `application/vnd.oguard.${purpose}+json`;

export interface Signer {
  publicKey: string;
  key: Crypto.KeyObject;
}

/** Times are ISO dates. */
export interface Dated {
  issued: string;
  expires?: string | undefined;
}

export type Opened<T> =
  | { payload: T & Dated; signer: string; signature: string }
  | { problem: 'unreadable' | 'changed' | 'untrusted' | 'expired'; why: string };

export const isPublicKey = (text: string): boolean => PUBLIC_KEY.test(text);

const signerOf = (key: Crypto.KeyObject): Signer => ({ key, publicKey: `ed25519:${key.export({ format: 'jwk' }).x}` });

export const newSigner = (): Signer => signerOf(crypto().generateKeyPairSync('ed25519').privateKey);

/** `source` is a key in PEM form, or the path of one. */
export function readSigner(source: string): Signer {
  const isInline = source.includes('-----BEGIN');
  try {
    const key = crypto().createPrivateKey(isInline ? source.replaceAll('\\n', '\n') : (readText(source) ?? ''));
    if (key.asymmetricKeyType === 'ed25519') return signerOf(key);
  } catch {
    // Reported below, without any of the key's text.
  }
  throw new GuardError(
    'invalid-key',
    `${isInline || !/[./\\]\w{1,20}$/.test(source) ? 'The signing key' : source} is not an Ed25519 private key in PEM form, or the path of one.`,
    'Make one with: oguard policy keygen FILE',
  );
}

/** DSSE's pre-authentication encoding. */
const signedBytes = (type: string, body: Buffer): Buffer =>
  Buffer.concat([Buffer.from(`DSSEv1 ${Buffer.byteLength(type)} ${type} ${body.length} `), body]);

export function seal(purpose: Purpose, payload: object, { key, publicKey }: Signer, expires?: Date): string {
  const dated: Dated = { issued: new Date().toISOString(), expires: expires?.toISOString() };
  const [payloadType, body] = [typeOf(purpose), Buffer.from(JSON.stringify({ ...payload, ...dated }))];
  const sig = crypto().sign(null, signedBytes(payloadType, body), key).toString('base64');
  return `${JSON.stringify({ payloadType, payload: body.toString('base64'), signatures: [{ keyid: publicKey, sig }] }, null, 2)}\n`;
}

export const isEnvelope = (purpose: Purpose, text: string | undefined): boolean =>
  (parseJson(text) as { payloadType?: unknown } | null | undefined)?.payloadType === typeOf(purpose);

export function unseal<T>(purpose: Purpose, text: string, trusted: string[]): Opened<T> {
  const { payloadType, payload, signatures } = (parseJson(text) ?? {}) as Record<string, unknown>;
  if (payloadType !== typeOf(purpose) || typeof payload !== 'string' || !Array.isArray(signatures))
    return { problem: 'unreadable', why: `it is not a signed ${purpose}` };
  const body = Buffer.from(payload, 'base64');
  const given = (signatures as ({ keyid?: unknown; sig?: unknown } | null)[]).map((each) => ({
    keyid: String(each?.keyid),
    sig: Buffer.from(String(each?.sig), 'base64'),
  }));
  for (const signer of trusted.filter(isPublicKey)) {
    const key = crypto().createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x: PUBLIC_KEY.exec(signer)![1] } });
    const good = given.find(({ sig }) => crypto().verify(null, signedBytes(payloadType, body), key, sig));
    if (!good) continue;
    const content = parseJson(body.toString()) as (T & Dated) | null | undefined;
    if (typeof content?.issued !== 'string') return { problem: 'unreadable', why: `it is not a signed ${purpose}` };
    return content.expires === undefined || Date.parse(content.expires) > Date.now()
      ? { payload: content, signer, signature: good.sig.toString('hex') }
      : { problem: 'expired', why: `it expired at ${content.expires}` };
  }
  // The key's id is not signed, and only chooses the message.
  return given.some(({ keyid }) => trusted.includes(keyid))
    ? { problem: 'changed', why: 'it was changed after it was signed' }
    : { problem: 'untrusted', why: 'no trusted key signed it' };
}
