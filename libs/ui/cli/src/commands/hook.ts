import { runHook } from '@oguard/hooks';
import type { Command } from 'commander';
import { example } from '../options.ts';

export function hook(program: Command): void {
  const command = program
    .command('hook')
    .description("answer one of an agent program's hook calls, given on stdin; it always exits 0")
    .argument('[host]', 'claude, codex, opencode or generic')
    .option('--via [nx]', 'run checks through `nx run oguard:check`')
    .allowUnknownOption()
    .allowExcessArguments()
    .action((host: string | undefined, { via }: { via?: string | true }) =>
      runHook(host ?? '', typeof via === 'string' ? ['--via', via] : []),
    );
  example(command, `echo '{"event":"session.start"}' | oguard hook generic`);
}
