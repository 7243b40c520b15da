// Git commands that discard uncommitted work.
import { dirname, resolve } from 'node:path';
import { matcher, Options } from '@oguard/shell';
import { judgeDeletion } from '../disk/deletion.ts';
import { kindOf, realPath } from '../disk/files.ts';
import type { Change } from '../disk/git.ts';
import { lossOfHooks } from '../disk/hook-files.ts';
import { targetsOf, within } from '../disk/paths.ts';
import { topOf } from '../disk/work.ts';
import type { Repository, Subcommand } from './git-repository.ts';

const edited = ({ kind }: Change): boolean => kind === 'edited';
const unstaged = (change: Change): boolean => edited(change) && change.unstaged;

const reset: Subcommand = (args, repository) => {
  const options = new Options(args);
  if (!options.has('--hard')) return undefined;
  const [target] = options.operands;
  const steps = repository.steps();
  if (target && target !== 'HEAD' && steps.at(-1)?.name === 'commit')
    return 'Drops the commit that this command has just made, and the work in it.';
  const reasons = [repository.discards([], edited), target && repository.strands(repository.branch(), target)];
  return reasons.filter(Boolean).join(' ') || undefined;
};

const checkout: Subcommand = (args, repository) => {
  const options = new Options(args, '-b -B --orphan');
  const { operands, beforeDashes } = options;
  const [first] = operands;
  // Taking one side of a conflict is the way to resolve it.
  if (options.has('-p --patch --ours --theirs')) return undefined;
  const forced = options.has('-f --force');
  if (options.has('-b -B --orphan') || first === undefined) return forced ? repository.discards([], edited) : undefined;
  const revisions = beforeDashes ?? (first === '-' || repository.ask('rev-parse', '--verify', '-q', `${first}^{commit}`) ? 1 : 0);
  if (repository.folder === undefined && beforeDashes === undefined && !forced && first !== '.') return undefined;
  const paths = operands.slice(revisions);
  if (paths.length === 0 || (forced && beforeDashes === undefined && !repository.tracks(paths[0]!)))
    return forced ? repository.discards([], edited) : undefined;
  return repository.discards(paths, revisions > 0 ? edited : unstaged);
};

const restore: Subcommand = (args, repository) => {
  const options = new Options(args, '-s --source');
  const staged = options.has('-S --staged');
  if ((staged && !options.has('-W --worktree')) || options.has('-p --patch --ours --theirs') || options.operands.length === 0)
    return undefined;
  return repository.discards(options.operands, staged || options.has('-s --source') ? edited : unstaged);
};

const clean: Subcommand = (args, repository) => {
  const options = new Options(args, '-e --exclude');
  if (options.has('-n --dry-run -i --interactive') || !options.has('-f --force')) return undefined;
  const spared = options.values('-e --exclude').map((pattern) => matcher(`*/${pattern.replace(/^\/|\/$/g, '')}/*`));
  const here = realPath(repository.folder ?? '/');
  // Without -d or a path, git stays out of folders that hold nothing tracked.
  const newFolders = (): string[] =>
    (repository.ask('ls-files', '-z', '--others', '--directory', '--exclude-standard') ?? '')
      .split('\0')
      .filter((path) => path.endsWith('/'));
  const reaches = (path: string): boolean =>
    options.has('-d') ||
    options.operands.length > 0 ||
    !newFolders().some((folder) => within(dirname(path), resolve(here, folder)));
  const chosen = ({ kind, path }: Change): boolean =>
    (kind === 'untracked' ? !options.has('-X') : kind === 'ignored' && options.has('-x -X')) &&
    !spared.some((pattern) => pattern.test(`${path}/`)) &&
    reaches(path);
  const pathspecs = options.operands.length > 0 ? options.operands : ['.'];
  return repository.discards(pathspecs, chosen, 'Deletes') ?? cleansHooks(repository, pathspecs, chosen);
};

/** A personal install is a file that git ignores. */
function cleansHooks(repository: Repository, pathspecs: string[], chosen: (change: Change) => boolean): string | undefined {
  const { folder, context } = repository;
  const top = folder && topOf(folder);
  if (!top || context.hookFiles.length === 0) return undefined;
  const ignored = context.git.changes(folder, repository.fill(pathspecs))?.filter(({ kind }) => kind === 'ignored') ?? [];
  const file = context.hookFiles.find(({ path }) =>
    ignored.some((change) => within(path, resolve(top, change.path)) && chosen({ ...change, path })),
  );
  return lossOfHooks(file, context);
}

function takesHooks(operands: string[], repository: Repository): string | undefined {
  const { call, folder, context } = repository;
  if (folder === undefined) return undefined;
  const targets = operands.flatMap((operand) => targetsOf(operand, { ...call, cwd: folder }, context));
  // Git leaves the files that it does not track.
  const tracked = context.hookFiles.filter(
    ({ path }) => targets.some((target) => within(path, target.path)) && repository.tracks(path),
  );
  return lossOfHooks(tracked[0], context);
}

const rm: Subcommand = (args, repository) => {
  const options = new Options(args);
  if (options.has('--cached -n --dry-run')) return undefined;
  // Unless forced, git refuses to remove an edited file.
  const ofWork = options.has('-f --force') ? repository.discards(options.operands, edited, 'Deletes') : undefined;
  return ofWork ?? takesHooks(options.operands, repository);
};

const mv: Subcommand = (args, repository) => {
  const options = new Options(args);
  return options.has('-n --dry-run') ? undefined : takesHooks(options.operands.slice(0, -1), repository);
};

const worktree: Subcommand = (args, { call, folder, context }) => {
  const options = new Options(args);
  if (options.operands[0] !== 'remove' || !options.has('-f --force')) return undefined;
  return judgeDeletion(options.operands.slice(1), { ...call, cwd: folder ?? call.cwd }, context, { recursive: true });
};

const discardsWith =
  (flags: string): Subcommand =>
  (args, repository) =>
    new Options(args, '-c -C').has(flags) ? repository.discards([], edited) : undefined;

export const WORKTREE_COMMANDS: Record<string, Subcommand> = {
  reset,
  checkout,
  restore,
  clean,
  rm,
  mv,
  worktree,
  switch: discardsWith('-f --force --discard-changes'),
  apply: (args, repository) =>
    new Options(args).has('-R --reverse') &&
    !args.includes('--check') &&
    repository.steps().at(-1)?.name === 'diff' &&
    repository.call.stdin
      ? repository.discards([], unstaged)
      : undefined,
  submodule: (args, repository) =>
    /\b(foreach .*(reset --hard|clean -\w*f)|(deinit|update) .*(-f|--force)\b)/.test(args.join(' '))
      ? repository.discards([], ({ path }) => kindOf(`${path}/.git`) !== undefined)
      : undefined,
  'checkout-index': discardsWith('-f --force'),
  'read-tree': (args, repository) => (args.includes('--reset') ? discardsWith('-u')(args, repository) : undefined),
};
