import { setImmediate as nextTurn } from 'node:timers/promises';
import { addIgnoredFiles, ChangeStart, copyIgnored, copyTree, ignoredFilesOf, type Trees } from '@oguard/git';
import { areSmall, findPackages, lenderOf, lendPackages, madeInPackages, type Packages } from '@oguard/javascript';
import type { CopyOrder, Job, JobOutcome } from '@oguard/model';
import { makeTemporaryDir, removeDir, removeTemporaryDir, usesPlugAndPlay } from '@oguard/os';
import { clip, digest } from '@oguard/util';
import { installOffline } from './copies/install.ts';
import { mayRunOnLinks } from './copies/links.ts';
import type { Spares, Stock } from './copies/spares.ts';
import { Watch, type Comparison, type Copy } from './copies/watch.ts';

const staysOut = (comparison: Comparison | undefined, path: string): boolean =>
  comparison?.holdsRecent === false && comparison.start.mayHaveMade(path);

/** Copies of other trees, such as the baseline, in temporary folders. They last until the worker has nothing to run. */
export class Copies {
  private readonly made = new Map<string, Promise<Copy>>();
  /** The commands that links did not serve. */
  private readonly needRealFiles = new Set<string>();
  /** The large, real copies of packages, by the folder of the copy that has them. */
  private readonly stocks = new Map<string, Stock>();
  private readonly dirs: string[] = [];

  constructor(
    private readonly trees: Trees,
    private readonly spares: Spares,
  ) {}

  /** Performs a job in a copy. Its packages are links where that is safe, and real files otherwise. */
  async run(job: Job, order: CopyOrder, perform: (dir: string, job: Job) => Promise<JobOutcome>): Promise<JobOutcome> {
    const mayLink = !this.needRealFiles.has(job.command.id) && mayRunOnLinks(job, this.packagesFor(order).checkouts);
    const copy = await this.copyFor(order, mayLink);
    const watch = new Watch(this.trees.root, copy, job);
    const outcome = await perform(copy.dir, watch.begin());
    if (!('evidence' in outcome) || outcome.evidence.ending === 'cancelled') return outcome;

    // A build may fail only because of the links.
    if (copy.originals.length > 0 && (watch.wasStopped() || outcome.build !== undefined)) {
      this.needRealFiles.add(job.command.id);
      return this.run({ ...job, cache: false }, order, perform);
    }
    const lacked = watch.lacked(outcome.evidence, outcome.build !== undefined || job.command.kind === 'build');
    return lacked.length > 0 ? { ...outcome, lacked } : outcome;
  }

  /** A copy whose packages are real files, so that any command may run in it. */
  async dirFor(order: CopyOrder): Promise<string> {
    return (await this.copyFor(order, false)).dir;
  }

  removeAll(): void {
    this.made.clear();
    for (const [dir, stock] of this.stocks) this.spares.keep(dir, stock);
    this.stocks.clear();
    for (const dir of this.dirs.splice(0)) removeTemporaryDir(dir);
  }

  private async copyFor(order: CopyOrder, mayLink: boolean): Promise<Copy> {
    const name = digest(order.tree, order.withIgnoredFiles, order.comparedWith, order.owner, order.borrowsPackages);
    const linked = `${name} linked`;
    // One with real files serves every job.
    const known = await (this.made.get(name) ?? this.made.get(linked));
    const serves = known && (mayLink || known.originals.length === 0);
    const wanted = mayLink ? linked : name;
    if (!serves && !this.made.has(wanted)) this.made.set(wanted, this.make(order, mayLink));
    const copy = serves ? known : await this.made.get(wanted)!;
    copyIgnored(
      this.trees.root,
      copy.dir,
      order.ignored.filter((path) => !staysOut(copy.comparison, path)),
    );
    return copy;
  }

  private async make(order: CopyOrder, mayLink: boolean): Promise<Copy> {
    // Copying holds this process up, so the other jobs that are due start their commands first.
    await nextTurn();
    const { trees } = this;
    const { tree, withIgnoredFiles, comparedWith, borrowsPackages } = order;
    const dir = makeTemporaryDir(trees.root);
    this.dirs.push(dir);
    const start = comparedWith && new ChangeStart(trees, comparedWith.baseline);
    const comparison = start && { start, holdsRecent: comparedWith.holdsRecent, ignored: ignoredFilesOf(trees), inPackages: [] };
    copyTree(trees, tree, dir, (path) => staysOut(comparison, path));

    const install = borrowsPackages === true ? undefined : await installOffline(dir, [...trees.list(tree).files.keys()]);
    if (borrowsPackages !== true && install?.exitCode !== 0) {
      removeDir(dir);
      if (borrowsPackages) return this.make({ ...order, borrowsPackages: true }, mayLink);
      const why = install?.output.split('\n').find((line) => line.trim() && !/^\W*(npm )?warn/i.test(line));
      const cause = usesPlugAndPlay(trees.root) ? "Plug'n'Play has no packages to lend" : 'the lockfile changed';
      throw new Error(`${cause}, and the old packages cannot be installed offline${why ? ` (${clip(why, 80)})` : ''}`);
    }
    const copy = install ? { dir, originals: [], comparison } : this.lend(order, dir, comparison, mayLink);
    if (withIgnoredFiles) addIgnoredFiles(trees, tree, dir, (path) => staysOut(comparison, path));
    return copy;
  }

  private lend(order: CopyOrder, dir: string, comparison: Comparison | undefined, mayLink: boolean): Copy {
    const tree = this.trees.list(order.tree);
    const packages = this.packagesFor(order);
    const inPackages = comparison ? madeInPackages(packages, tree, comparison.start) : [];
    // A linked package would find what was generated beside its original.
    const isLarge = !areSmall(packages);
    const links = mayLink && inPackages.length === 0 && isLarge;
    const folders = packages.sources.map(({ path }) => path);
    lendPackages(packages, tree, dir, {
      as: links ? 'links' : 'copies',
      without: new Set(comparison?.holdsRecent ? [] : inPackages),
      earlierLoan: isLarge && !links ? this.spares.lendTo(dir, folders) : undefined,
    });
    if (isLarge && !links) this.stocks.set(dir, { folders, filledAt: Date.now() });
    return {
      dir,
      originals: links ? [...packages.checkouts, ...packages.sources.map(({ from }) => from)] : [],
      comparison: comparison && { ...comparison, inPackages },
    };
  }

  private packagesFor({ tree }: CopyOrder): Packages {
    const { root } = this.trees;
    const listed = this.trees.list(tree);
    return findPackages(root, listed, lenderOf(root, listed));
  }
}
