import { recordDecision, signApproval } from '@oguard/contract';
import { openRepository } from '@oguard/engine';
import { GuardError } from '@oguard/model';
import type { Command } from 'commander';
import { example } from '../options.ts';
import { show } from '../output.ts';
import { expiry, inDays, signerFrom } from '../signing.ts';

const APPROVAL_DAYS = 30;

export const approve = (program: Command): void => register(program, 'approve', 'approved');

export const reject = (program: Command): void => register(program, 'reject', 'rejected');

function register(program: Command, name: string, decision: 'approved' | 'rejected'): void {
  const command = program
    .command(name)
    .description(`for a person, at a terminal: ${name} a request, or a finding that waits for one`)
    .argument('<id>', 'its id')
    .action((id: string, flags: { sign?: string | true; expires?: Date }) => {
      // An agent's shell has no terminal, which keeps it from deciding for itself by a slip.
      if (!process.stdin.isTTY)
        throw new GuardError(
          'needs-person',
          `Only a person at a terminal can ${name} a finding.`,
          `Ask the user to run: oguard ${name} ${id}`,
        );
      const { root, store } = openRepository(process.cwd());
      const signer = flags.sign ? signerFrom(flags.sign === true ? undefined : flags.sign) : undefined;
      const decided = recordDecision(root, store, id, decision);
      const signed = signer && signApproval(root, decided, signer, flags.expires ?? inDays(APPROVAL_DAYS));
      const lastLine = signed ? `\nWrote ${signed}. Commit it with the change, and CI will honour it.` : '';
      show({ ...decided, signed }, () => `${decided.rule_id} is ${decision}: ${decided.message}${lastLine}`);
    });
  if (decision === 'approved')
    command
      .option('--sign [key]', 'also write a signed approval for CI, with this private key (default: $OGUARD_SIGNING_KEY)')
      .option('--expires <when>', `for a signed one: a date, or days from now (default: ${APPROVAL_DAYS}d)`, expiry);
  example(command, `oguard ${name} 3f9a1c07be52`);
}
