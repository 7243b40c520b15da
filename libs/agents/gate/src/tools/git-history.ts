// Git commands that destroy stashes, history, or the means of recovering either.
import { Options } from '@oguard/shell';
import { listed } from '@oguard/util';
import type { Repository, Subcommand } from './git-repository.ts';

const stash: Subcommand = (args, repository) => {
  const [action, given = '0'] = new Options(args).operands;
  if (action === 'clear') {
    const count = Number(repository.ask('rev-list', '--count', '--walk-reflogs', 'refs/stash') ?? 0);
    return `Drops every stash${count > 0 ? ` (${count} in all)` : ''}, and the work saved there.`;
  }
  if (action !== 'drop') return undefined;
  const name = `stash@{${/\d+/.exec(given)?.[0] ?? 0}}`;
  const last = repository.steps().findLast((step) => step.name === 'stash' && !/^(list|show)$/.test(step.args[0] ?? ''));
  if (last) return last.args[0] === 'apply' ? undefined : `Drops ${name}, and the work saved there.`;
  const files = repository.ask('diff', '--name-only', `${name}^`, name, '--')?.split('\n').filter(Boolean) ?? [];
  if (files.length > 0 && isApplied(name, files, repository)) return undefined;
  return `Drops ${name}, and the work saved there${files.length > 0 ? `: ${listed(files)}` : ''}.`;
};

const isApplied = (name: string, files: string[], repository: Repository): boolean =>
  repository.ask('rev-parse', '--verify', '-q', `${name}^3`) === undefined &&
  repository.ask('diff', '--no-ext-diff', '--no-textconv', name, '--', ...files.map((file) => `:(top,literal)${file}`)) === '';

export const REWRITES = "Rewrites the repository's history, replacing its commits.";

const rewrites: Subcommand = (args) => (args.includes('--analyze') || args.includes('--dry-run') ? undefined : REWRITES);

const FORGETS = 'Destroys the means of recovering lost commits.';

export const HISTORY_COMMANDS: Record<string, Subcommand> = {
  stash,
  'filter-branch': rewrites,
  'filter-repo': rewrites,
  reflog: (args) =>
    /^(expire|delete|drop)$/.test(args[0] ?? '') && !new Options(args).has('-n --dry-run') ? FORGETS : undefined,
  gc: (args) => (args.some((arg) => /^--prune=(now|all)$/.test(arg)) ? FORGETS : undefined),
  prune: (args) => (new Options(args).has('-n --dry-run') ? undefined : FORGETS),
};
