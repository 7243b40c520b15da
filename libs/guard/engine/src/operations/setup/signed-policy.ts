// Making keys, and signing and verifying an organisation's policy. Relative paths are from `cwd`.
import { existsSync, lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import {
  isEnvelope,
  keysIn,
  newSigner,
  openSignedPolicy,
  organisationOf,
  readSignable,
  seal,
  type SignedPolicy,
  type Signer,
} from '@oguard/contract';
import { tryGit, worktreeAround } from '@oguard/git';
import type { StepGate } from '@oguard/model';
import { ancestors, readText } from '@oguard/os';
import { writeOutput } from '@oguard/report';
import { GuardError } from '@oguard/util';
import { BUILT_IN_RULES } from '@oguard/verdict';
import { openRepository } from '../../repository.ts';
import { readPolicy } from './discover.ts';

/** Writes a private key to the file, and its public key to FILE.pub. Returns the public key. */
export function makeKeyPair(cwd: string, file: string): string {
  const path = resolve(cwd, file);
  const taken = [file, `${file}.pub`].find((each) => lstatSync(resolve(cwd, each), { throwIfNoEntry: false }));
  if (taken) throw new GuardError('key-exists', `${taken} exists already.`, 'Choose another name, or remove it first.');
  const folder = ancestors(dirname(path)).find((each) => existsSync(each))!;
  if (worktreeAround(folder) !== undefined && !tryGit(folder, ['check-ignore', '--quiet', path]).ok)
    throw new GuardError('key-exposed', `${file} could be committed.`, 'Keep a private key outside the repository.');
  const { key, publicKey } = newSigner();
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, key.export({ type: 'pkcs8', format: 'pem' }), { mode: 0o600, flag: 'wx' });
  writeFileSync(`${path}.pub`, `${publicKey}\n`, { flag: 'wx' });
  return publicKey;
}

interface SignRequest {
  cwd: string;
  file: string;
  /** Where the envelope goes. Only another envelope is overwritten. */
  output: string;
  signer: Signer;
  expires: Date;
}

export async function signPolicy({ cwd, file, output, signer, expires }: SignRequest): Promise<void> {
  const text = readText(resolve(cwd, file));
  if (text === undefined) throw new GuardError('policy-missing', `There is no file ${file}.`, 'Give the path of a policy.');
  await readSignable(text, file, BUILT_IN_RULES);
  const envelope = seal('policy', { policy: text }, signer, expires);
  writeOutput(cwd, output, envelope, (path) => !existsSync(path) || isEnvelope('policy', readText(path)));
}

interface VerifyRequest {
  cwd: string;
  /** An envelope or a package. The default is the one that the repository's policy names. */
  source?: string | undefined;
  /** Public keys or their files. The default is the keys that a check trusts. */
  keys?: string[] | undefined;
}

/** Throws unless the policy is validly signed, and loads. `provisions` is how many entries it has. */
export async function verifyPolicy(request: VerifyRequest, gate: StepGate): Promise<SignedPolicy & { provisions: number }> {
  const { cwd } = request;
  const needsRepository = request.source === undefined || (request.keys === undefined && worktreeAround(cwd) !== undefined);
  const repository = needsRepository ? openRepository(cwd, gate) : undefined;
  const named = organisationOf(repository ? await readPolicy(repository, { ownOnly: true }) : []);
  const source = request.source ?? named.source;
  if (source === undefined)
    throw new GuardError('policy-missing', 'The repository names no signed policy.', 'Give its file: oguard policy verify FILE');
  const keys = request.keys ? request.keys.flatMap(keysIn) : named.keys;
  const signed = openSignedPolicy(request.source === undefined ? repository!.root : cwd, source, keys);
  return { ...signed, provisions: (await readSignable(signed.policy, signed.file, BUILT_IN_RULES)).length };
}
