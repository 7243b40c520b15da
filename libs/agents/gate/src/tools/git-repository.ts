import { expandBraces, hasHole, matcher, Options, replaceHoles, type Call } from '@oguard/shell';
import { counted } from '@oguard/util';
import type { ShellContext } from '../context.ts';
import type { Change } from '../disk/git.ts';
import { lossOf, stepsIn, topOf, unsavedWork } from '../disk/work.ts';
import { isMerged } from './git-merged.ts';

const USUALLY_PROTECTED = ['main', 'master', 'trunk', 'develop', 'release/**', 'production'];

export type Subcommand = (args: string[], repository: Repository) => string | undefined;

/** The repository that a git command acts on, as the earlier parts of the text will have left it. */
export class Repository {
  /** Undefined when only running the command would tell. */
  readonly folder: string | undefined;
  readonly call: Call;
  readonly context: ShellContext;

  constructor(folder: string | undefined, call: Call, context: ShellContext) {
    this.folder = folder;
    this.call = call;
    this.context = context;
  }

  ask(...args: string[]): string | undefined {
    return this.folder === undefined ? undefined : this.context.git.ask(this.folder, ...args);
  }

  steps(): { name: string; args: string[] }[] {
    const top = this.folder && topOf(this.folder);
    return top ? stepsIn(top, this.context) : this.context.gitSteps.map(({ args: [name = '', ...args] }) => ({ name, args }));
  }

  /** The values that these words can take. */
  fill(words: string[]): string[] {
    return words.flatMap((word) => this.context.holes.fill(word));
  }

  /** The branch that an earlier part of the text switches to. */
  switchedTo(): string | undefined {
    let branch: string | undefined;
    for (const { name, args } of this.steps()) {
      if (name !== 'checkout' && name !== 'switch') continue;
      const options = new Options(args, '-b -B -c -C --orphan --create');
      const [first] = options.operands.length === 1 && options.beforeDashes === undefined ? options.operands : [];
      const named =
        first === '-' ? this.ask('rev-parse', '--abbrev-ref', '@{-1}') : first && !this.tracks(first) ? first : undefined;
      branch = options.value('-b -B -c -C --orphan --create') ?? named ?? branch;
    }
    return branch;
  }

  branch(): string | undefined {
    return this.switchedTo() ?? this.ask('branch', '--show-current');
  }

  tracks(path: string): boolean {
    return Boolean(this.ask('ls-files', '--', path));
  }

  isProtected(branch: string): boolean {
    const configured = this.#configuredBranches();
    const globs = configured.length > 0 ? configured : USUALLY_PROTECTED;
    if (globs.flatMap(expandBraces).some((glob) => matcher(glob, '[^/]').test(branch))) return true;
    return configured.length === 0 && this.ask('symbolic-ref', '--short', 'refs/remotes/origin/HEAD') === `origin/${branch}`;
  }

  /** The reason for discarding the chosen changes under these pathspecs. */
  discards(pathspecs: string[], chosen: (change: Change) => boolean, verb = 'Discards'): string | undefined {
    if (this.folder === undefined) return `${verb} uncommitted work in a folder that is unknown until the command runs.`;
    const top = topOf(this.folder);
    const paths = this.fill(pathspecs).map((path) => replaceHoles(path, '*'));
    if (top === undefined || (pathspecs.length > 0 && paths.length === 0)) return undefined;
    const work = unsavedWork(top, this.context, this.folder, paths);
    if (work) return lossOf(verb, work.filter(chosen), this.context);
    // Git also fails on a folder or a pathspec that is wrong, and then so does the command.
    return this.context.git.late || !this.context.git.changes(top)
      ? `${verb} any uncommitted work, and git could not say what there is.`
      : undefined;
  }

  /** The reason for taking a branch off commits that no other branch, tag or remote holds. `deleted` are the branches that go with it. */
  strands(branch: string | undefined, newTip?: string, deleted: string[] = []): string | undefined {
    if (!branch || [branch, newTip ?? ''].some((word) => hasHole(word) || word.startsWith('-'))) return undefined;
    if (this.steps().some((step) => keepsCommits(step, branch))) return undefined;
    const tip = newTip?.replace(/^(HEAD|@)(?=$|[~^])/, () => branch);
    const leaving = [branch, ...deleted];
    const others = [...(tip ? [tip] : []), ...leaving.map((name) => `--exclude=${name}`), '--branches', '--tags', '--remotes'];
    const count = Number(this.ask('rev-list', '--count', `refs/heads/${branch}`, '--not', ...others, '--') ?? 0);
    if (this.context.git.late)
      return `Drops any commits that only ${branch} holds, and git could not say in time which those are.`;
    return count > 0 && !isMerged(branch, leaving, (...args) => this.ask(...args))
      ? `Drops ${counted(count, 'commit')} of ${branch} that no remote or other branch holds.`
      : undefined;
  }

  #configuredBranches(): string[] {
    try {
      return this.context.place.protectedBranches();
    } catch {
      // A broken policy must not leave main unguarded.
      return [];
    }
  }
}

/** Whether an earlier step gives the branch's commits a second holder. */
function keepsCommits({ name, args }: { name: string; args: string[] }, branch: string): boolean {
  const options = new Options(args);
  const { operands } = options;
  if (options.has('-d -D --delete')) return false;
  if (name === 'merge' || name === 'push') return operands.includes(branch) || operands.includes('HEAD');
  return (name === 'branch' || name === 'tag') && operands.length > 0 && !options.has('-l --list');
}
