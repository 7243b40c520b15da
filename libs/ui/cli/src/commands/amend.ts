import { Option, type Command } from 'commander';
import { amendSession, type AmendRequest } from '@oguard/engine';
import { amendDocument, amendText } from '@oguard/views';
import { example, repeated, withProofFlags } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';

export function amend(program: Command): void {
  const command = program
    .command('amend')
    .description('change the contract; once the work has begun, loosening it waits for a person')
    .option('--reason <text>', 'why, for the log and for the person who decides')
    .option('--goal <text>', 'another goal')
    .option('--kind <kind>', 'another kind')
    .option('--acceptance <text>', 'add a criterion; repeatable', repeated)
    .option('--drop <id>', 'drop a criterion; repeatable', repeated)
    .option('--scope <glob>', 'add to the scope, or state it if it was not; repeatable', repeated)
    .option('--drop-scope <glob>', 'take a glob out of the scope; repeatable', repeated)
    .option('--sensitive <glob>', 'add a sensitive area; repeatable', repeated)
    .option('--drop-sensitive <glob>', 'drop one; repeatable', repeated)
    .option('--constraint <text>', 'add a constraint in prose; repeatable', repeated)
    .option('--drop-constraint <text>', 'drop one; repeatable', repeated)
    .addOption(
      new Option('--withdraw <id>', 'take back an amendment or exception').conflicts([
        'goal',
        'kind',
        'acceptance',
        'drop',
        'scope',
        'sensitive',
        'metric',
      ]),
    )
    .action(run);
  example(withProofFlags(command), `oguard amend --scope 'packages/tax/**' --reason "The fault is in the rounding"`);
}

async function run(flags: AmendRequest): Promise<void> {
  const amended = await amendSession(currentRepository(), flags);
  show(amendDocument(amended), () => amendText(amended));
}
