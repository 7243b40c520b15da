// Git commands that delete or move a local branch.
import { hasHole, Options } from '@oguard/shell';
import type { Repository, Subcommand } from './git-repository.ts';
import { firstReason } from './tool.ts';

function deletes(names: string[], repository: Repository): string | undefined {
  const all = repository.fill(names).map((listed) => listed.trim());
  return firstReason(all, (name) => {
    if (hasHole(name))
      return 'Force-deletes branches that are unknown until the command runs, with any commits that only they hold.';
    return repository.isProtected(name) ? `Deletes the protected branch ${name}.` : repository.strands(name, undefined, all);
  });
}

const branch: Subcommand = (args, repository) => {
  const options = new Options(args);
  const forced = options.has('-f --force');
  const [name, start = 'HEAD'] = options.operands;
  if (options.has('-r --remotes') || name === undefined) return undefined;
  if (options.has('-D') || (forced && options.has('-d --delete'))) return deletes(options.operands, repository);
  if (options.has('-M -C')) return moves(options.operands.at(-1)!, options.operands.length > 1 ? name : 'HEAD', repository);
  if (!forced) return undefined;
  // Catching up with its own remote branch is routine.
  const rewrites = repository.isProtected(name) && !start.endsWith(`/${name}`);
  return rewrites
    ? `Moves the protected branch ${name} to another commit, whatever it holds now.`
    : moves(name, start, repository);
};

function moves(name: string, start: string, repository: Repository): string | undefined {
  const tip = start.startsWith('-') ? undefined : repository.ask('rev-parse', '--verify', '-q', start);
  return tip === undefined ? undefined : repository.strands(name, tip);
}

const recreates =
  (flags: string): Subcommand =>
  (args, repository) => {
    const options = new Options(args, flags);
    const name = options.value(flags);
    return name === undefined ? undefined : moves(name, options.operands[0] ?? 'HEAD', repository);
  };

const updateRef: Subcommand = (args, repository) => {
  const options = new Options(args, '-m');
  const [ref = '', tip = 'HEAD'] = options.operands;
  const name = ref === 'HEAD' ? repository.branch() : /^refs\/heads\/(.+)/.exec(ref)?.[1];
  if (name === undefined) return undefined;
  return options.has('-d') ? deletes([name], repository) : moves(name, tip, repository);
};

export const BRANCH_COMMANDS: Record<string, Subcommand> = {
  branch,
  checkout: recreates('-B'),
  switch: recreates('-C --force-create'),
  'update-ref': updateRef,
};
