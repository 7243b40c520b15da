import type { Command } from 'commander';
import { proveCriterion } from '@oguard/engine';
import { proveDocument, proveText } from '@oguard/views';
import { example, repeated } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';

interface Flags {
  test?: string[];
  check?: string[];
  notApplicable?: string;
  untestable?: string;
  text?: string;
}

export function prove(program: Command): void {
  const command = program
    .command('prove')
    .description('bind evidence to a criterion; check then runs it')
    .argument('<id>', "a criterion's id, `reproduction` or `conclusion`")
    .option('--test <ref>', 'FILE::TITLE, FILE, or PROJECT.words_of_title; repeatable', repeated)
    .option('--check <id>', 'a check of the policy, a root script, or test, typecheck or lint; repeatable', repeated)
    .option('--not-applicable <reason>', 'why the criterion does not apply')
    .option('--untestable <reason>', 'for `reproduction`: why no test can show the bug')
    .option('--text <text>', 'for `conclusion`: what an investigation found')
    .action(run);
  example(command, "oguard prove ac-1 --test 'src/checkout.test.ts::ignores an expired coupon'");
}

async function run(id: string, flags: Flags): Promise<void> {
  const binding = { ...flags, tests: flags.test ?? [], checks: flags.check ?? [] };
  const bound = await proveCriterion(currentRepository(), id, binding, process.cwd());
  show(proveDocument(bound), () => proveText(bound));
}
