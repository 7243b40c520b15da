import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { proveCriterion } from '@oguard/engine';
import { pathWithin } from '@oguard/os';
import { example, repeated } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';
import { proveDocument, proveText } from '../views/session.ts';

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
  const repository = currentRepository();
  const tests = (flags.test ?? []).map((ref) => fromRoot(repository.root, ref));
  const bound = await proveCriterion(repository, id, { ...flags, tests, checks: flags.check ?? [] });
  show(proveDocument(bound), () => proveText(bound));
}

/** A test's path may be given from the current folder, or in full. */
function fromRoot(root: string, ref: string): string {
  const [path = '', ...title] = ref.split('::');
  const here = path !== '' && !existsSync(join(root, path)) && existsSync(path) ? pathWithin(root, resolve(path)) : undefined;
  return [here ?? path, ...title].join('::');
}
