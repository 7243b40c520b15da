import { existsSync, lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Command } from 'commander';
import { isEnvelope, keysIn, newSigner, openSignedPolicy, organisationOf, readSignable, seal } from '@oguard/contract';
import { readPolicy } from '@oguard/engine';
import { tryGit, worktreeAround } from '@oguard/git';
import { ancestors, readText } from '@oguard/os';
import { writeOutput } from '@oguard/report';
import { counted, GuardError } from '@oguard/util';
import { example, repeated } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';
import { expiry, inDays, signerFrom } from '../signing.ts';

/** An old version of a policy's package is as well signed as the newest, so only its expiry ends its use. */
const POLICY_DAYS = 365;

export function policy(program: Command): void {
  const group = program.command('policy').description("make keys, and sign or verify an organisation's policy");
  const commands: [Command, string][] = [
    [
      group
        .command('keygen')
        .description('make an Ed25519 key pair')
        .argument('<file>', 'for the private key; the public one goes to FILE.pub')
        .action(keygen),
      'oguard policy keygen ~/keys/acme.key',
    ],
    [
      group
        .command('sign')
        .description('put a policy into a signed DSSE envelope')
        .argument('<file>', 'a policy, in the form of .oguard/policy.yaml')
        .option('--key <file>', 'the private key (default: $OGUARD_SIGNING_KEY)')
        .option('--expires <when>', `a date, or days from now (default: ${POLICY_DAYS}d)`, expiry)
        .option('--output <file>', 'where the envelope goes', 'oguard-policy.json')
        .action(sign),
      'oguard policy sign acme.yaml --key ~/keys/acme.key --expires 90d',
    ],
    [
      group
        .command('verify')
        .description('check a signed policy, and show what it says')
        .argument('[source]', "an envelope or a package (default: the one that the repository's policy names)")
        .option('--key <key>', 'a public key or its file; repeatable (default: the keys that `check` trusts)', repeated)
        .action(verify),
      'oguard policy verify oguard-policy.json --key ~/keys/acme.key.pub',
    ],
  ];
  for (const [command, line] of commands) example(command, line);
  example(group, ...commands.map(([, line]) => line));
}

function keygen(file: string): void {
  const path = resolve(file);
  const taken = [file, `${file}.pub`].find((each) => lstatSync(each, { throwIfNoEntry: false }));
  if (taken) throw new GuardError('key-exists', `${taken} exists already.`, 'Choose another name, or remove it first.');
  const folder = ancestors(dirname(path)).find((each) => existsSync(each))!;
  if (worktreeAround(folder) !== undefined && !tryGit(folder, ['check-ignore', '--quiet', path]).ok)
    throw new GuardError('key-exposed', `${file} could be committed.`, 'Keep a private key outside the repository.');
  const { key, publicKey } = newSigner();
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, key.export({ type: 'pkcs8', format: 'pem' }), { mode: 0o600, flag: 'wx' });
  writeFileSync(`${path}.pub`, `${publicKey}\n`, { flag: 'wx' });
  show(
    { public_key: publicKey, private_key_file: file, public_key_file: `${file}.pub` },
    () => `Wrote ${file}, which is to be kept secret, and ${file}.pub. The public key is:\n${publicKey}`,
  );
}

async function sign(file: string, flags: { key?: string; expires?: Date; output: string }): Promise<void> {
  const signer = signerFrom(flags.key);
  const text = readText(file);
  if (text === undefined) throw new GuardError('policy-missing', `There is no file ${file}.`, 'Give the path of a policy.');
  await readSignable(text, file);
  const expires = flags.expires ?? inDays(POLICY_DAYS);
  const envelope = seal('policy', { policy: text }, signer, expires);
  writeOutput(process.cwd(), flags.output, envelope, (path) => !existsSync(path) || isEnvelope('policy', readText(path)));
  show(
    { file: flags.output, signer: signer.publicKey, expires: expires.toISOString() },
    () => `Wrote ${flags.output}, signed by ${signer.publicKey}. Sign it again before ${expires.toISOString().slice(0, 10)}.`,
  );
}

async function verify(given: string | undefined, flags: { key?: string[] }): Promise<void> {
  const isAlone = given !== undefined && (flags.key !== undefined || worktreeAround(process.cwd()) === undefined);
  const repository = isAlone ? undefined : currentRepository();
  const named = organisationOf(repository ? await readPolicy(repository, { ownOnly: true }) : []);
  const source = given ?? named.source;
  if (source === undefined)
    throw new GuardError('policy-missing', 'The repository names no signed policy.', 'Give its file: oguard policy verify FILE');
  const keys = flags.key ? flags.key.flatMap(keysIn) : named.keys;
  const signed = openSignedPolicy(given === undefined ? repository!.root : process.cwd(), source, keys);
  const { file, signer, issued, expires = null } = signed;
  const entries = (await readSignable(signed.policy, file)).length;
  show({ status: 'valid', file, signer, issued, expires, policy: signed.policy }, () =>
    [
      `${file} is valid, with ${counted(entries, 'provision')}.`,
      `Signed by ${signer} at ${issued}. It ${expires ? `expires at ${expires}` : 'does not expire'}.\n`,
      signed.policy.trimEnd(),
    ].join('\n'),
  );
}
