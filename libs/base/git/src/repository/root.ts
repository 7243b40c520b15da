import { realpathSync } from 'node:fs';
import { GuardError } from '@oguard/util';
import { tryGit } from '../run-git.ts';

let knownRoot: string | undefined;

export function findRoot(cwd: string): string {
  if (cwd === knownRoot) return cwd;
  const run = tryGit(cwd, ['rev-parse', '--show-toplevel']);
  if (run.ok) return (knownRoot = realpathSync(run.stdout.toString().replace(/\n$/, '')));
  if (run.stderr.includes('not a git repository')) {
    throw new GuardError(
      'no-repository',
      'This folder is not in a git repository.',
      'Run oguard inside a repository, or make one with `git init` and commit.',
    );
  }
  throw new GuardError(
    'no-repository',
    `git cannot open this repository: ${run.stderr.split('\n')[0]}`,
    'Run `git status` here and follow its advice.',
  );
}
