import { HOSTS } from '@oguard/hosts';
import type { Command } from 'commander';
import { example } from '../options.ts';

export function hook(program: Command): void {
  const names = [...HOSTS.keys()];
  const command = program
    .command('hook')
    .description("answer one of an agent program's hook calls, given on stdin; it always exits 0")
    .argument('[host]', `${names.slice(0, -1).join(', ')} or ${names.at(-1)}`)
    .option('--via [nx]', 'run checks through `nx run oguard:check`')
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async (host: string | undefined, { via }: { via?: string | true }) =>
      (await import('./on-demand/hook.ts')).answerHook(host ?? '', via),
    );
  example(command, `echo '{"event":"session.start"}' | oguard hook generic`);
}
