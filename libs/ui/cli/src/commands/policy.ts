import type { Command } from 'commander';
import { makeKeyPair, signPolicy, verifyPolicy } from '@oguard/engine';
import { stepGate } from '@oguard/gate';
import { counted } from '@oguard/util';
import { example, repeated } from '../options.ts';
import { show } from '../output.ts';
import { expiry, inDays, signerFrom } from '../signing-flags.ts';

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
  const publicKey = makeKeyPair(process.cwd(), file);
  show(
    { public_key: publicKey, private_key_file: file, public_key_file: `${file}.pub` },
    () => `Wrote ${file}, which is to be kept secret, and ${file}.pub. The public key is:\n${publicKey}`,
  );
}

async function sign(file: string, flags: { key?: string; expires?: Date; output: string }): Promise<void> {
  const signer = signerFrom(flags.key);
  const expires = flags.expires ?? inDays(POLICY_DAYS);
  await signPolicy({ cwd: process.cwd(), file, output: flags.output, signer, expires });
  show(
    { file: flags.output, signer: signer.publicKey, expires: expires.toISOString() },
    () => `Wrote ${flags.output}, signed by ${signer.publicKey}. Sign it again before ${expires.toISOString().slice(0, 10)}.`,
  );
}

async function verify(source: string | undefined, flags: { key?: string[] }): Promise<void> {
  const signed = await verifyPolicy({ cwd: process.cwd(), source, keys: flags.key }, stepGate);
  const { file, signer, issued, expires = null, provisions } = signed;
  show({ status: 'valid', file, signer, issued, expires, policy: signed.policy }, () =>
    [
      `${file} is valid, with ${counted(provisions, 'provision')}.`,
      `Signed by ${signer} at ${issued}. It ${expires ? `expires at ${expires}` : 'does not expire'}.\n`,
      signed.policy.trimEnd(),
    ].join('\n'),
  );
}
