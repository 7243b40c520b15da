import { recordDecision } from '@oguard/contract';
import { openRepository } from '@oguard/engine';
import { GuardError } from '@oguard/model';
import type { Command } from 'commander';
import { example } from '../options.ts';
import { show } from '../output.ts';

export const approve = (program: Command): void => register(program, 'approve', 'approved');

export const reject = (program: Command): void => register(program, 'reject', 'rejected');

function register(program: Command, name: string, decision: 'approved' | 'rejected'): void {
  const command = program
    .command(name)
    .description(`for a person, at a terminal: ${name} a request, or a finding that waits for one`)
    .argument('<id>', 'its id')
    .action((id: string) => {
      // An agent's shell has no terminal, which keeps it from deciding for itself by a slip.
      if (!process.stdin.isTTY)
        throw new GuardError(
          'needs-person',
          `Only a person at a terminal can ${name} a finding.`,
          `Ask the user to run: oguard ${name} ${id}`,
        );
      const { root, store } = openRepository(process.cwd());
      const decided = recordDecision(root, store, id, decision);
      show(decided, () => `${decided.rule_id} is ${decision}: ${decided.message}`);
    });
  example(command, `oguard ${name} 3f9a1c07be52`);
}
