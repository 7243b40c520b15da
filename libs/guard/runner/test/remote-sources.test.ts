import { newSigner } from '@oguard/contract';
import { afterEach, expect, test, vi } from 'vitest';
import { authorsFor, hashOf, readEntry } from '../src/results/remote-origins.ts';

const ENTRY = { key: 'abc', result: { status: 'passed' } };
const useToken = (token) => vi.stubEnv('NX_SELF_HOSTED_REMOTE_CACHE_ACCESS_TOKEN', token);
const useKey = ({ key }) => vi.stubEnv('OGUARD_SIGNING_KEY', key.export({ type: 'pkcs8', format: 'pem' }));

afterEach(() => void vi.unstubAllEnvs());

test('nobody can speak as CI without its token, even on a server that lets entries be replaced', () => {
  const [asCi, asAnyone] = authorsFor(['ci']);
  useToken('team');
  const [forged, forgedPlace] = [asCi.write(ENTRY), hashOf('abc', 'ci')];
  useToken('ci');
  expect(readEntry(asCi.write(ENTRY), 'ci')).toEqual(ENTRY);
  expect(hashOf('abc', 'ci')).not.toBe(forgedPlace);
  expect(readEntry(forged, 'ci')).toBeUndefined();
  expect(readEntry(asAnyone.write(ENTRY), 'ci')).toBeUndefined();
});

test('under a policy that names a signer, only that signer writes entries that count', () => {
  const [ci, laptop] = [newSigner(), newSigner()];
  useKey(laptop);
  expect(authorsFor([ci.publicKey])).toEqual([]);
  expect(readEntry(authorsFor([laptop.publicKey])[0].write(ENTRY), ci.publicKey)).toBeUndefined();
  useKey(ci);
  expect(readEntry(authorsFor([ci.publicKey])[0].write(ENTRY), ci.publicKey)).toMatchObject(ENTRY);
});
