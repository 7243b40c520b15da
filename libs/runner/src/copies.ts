import { readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { clip, isInside, type Job } from '@oguard/model';
import {
  copyIgnored,
  copyTree,
  digest,
  furnish,
  lendPackages,
  makeTemporaryDir,
  removeDir,
  runShell,
  scriptEnvironment,
  type ProcessResult,
  type Trees,
} from '@oguard/system';

const INSTALL_TIMEOUT_MS = 300_000;

/** Installs that use only what this machine has downloaded before. */
const OFFLINE_INSTALLS: [lockfile: string, line: string][] = [
  [
    'pnpm-lock.yaml',
    'pnpm install --offline --frozen-lockfile --ignore-scripts --config.manage-package-manager-versions=false --config.pm-on-fail=ignore',
  ],
  ['.yarnrc.yml', 'YARN_ENABLE_NETWORK=0 yarn install --immutable --mode=skip-build'],
  ['yarn.lock', 'yarn install --offline --frozen-lockfile --ignore-scripts'],
  ['package-lock.json', 'npm ci --offline --ignore-scripts --no-audit --no-fund'],
];

/** In each outermost folder with a lockfile. It gives the first run that fails, or the last; nothing if there is no lockfile. */
async function installOffline(dir: string, paths: string[]): Promise<ProcessResult | undefined> {
  const lines = new Map<string, string>();
  for (const [lockfile, line] of OFFLINE_INSTALLS.toReversed())
    for (const path of paths) if (posix.basename(path) === lockfile) lines.set(posix.dirname(path), line);
  let run: ProcessResult | undefined;
  for (const [folder, line] of lines) {
    if ([...lines.keys()].some((other) => other !== folder && isInside(folder, other))) continue;
    const cwd = join(dir, folder);
    run = await runShell(line, { cwd, env: scriptEnvironment(cwd, { NODE_ENV: 'development' }), timeoutMs: INSTALL_TIMEOUT_MS });
    if (run.exitCode !== 0) break;
  }
  return run;
}

/** Copies of other trees, such as the baseline, in temporary folders. They last until the worker has nothing to run. */
export class Copies {
  private readonly made = new Map<string, Promise<string>>();
  private readonly prefix: string;

  constructor(private readonly trees: Trees) {
    this.prefix = `oguard-${digest(trees.root).slice(0, 8)}-`;
  }

  async dirFor(copy: NonNullable<Job['copy']>): Promise<string> {
    const name = `${copy.tree} ${copy.furnished}`;
    if (!this.made.has(name)) this.made.set(name, this.make(copy));
    const dir = await this.made.get(name)!;
    copyIgnored(this.trees.root, dir, copy.ignored);
    return dir;
  }

  /** Also removes what a killed worker of this worktree left behind. */
  removeAll(): void {
    this.made.clear();
    for (const name of readdirSync(tmpdir())) if (name.startsWith(this.prefix)) removeDir(join(tmpdir(), name));
  }

  private async make(copy: NonNullable<Job['copy']>): Promise<string> {
    const dir = await this.makePlain(copy);
    if (copy.furnished) furnish(this.trees, copy.tree, dir);
    return dir;
  }

  private async makePlain({ tree, borrowsPackages }: NonNullable<Job['copy']>): Promise<string> {
    const dir = makeTemporaryDir(this.prefix);
    copyTree(this.trees, tree, dir);
    if (borrowsPackages === true) {
      lendPackages(this.trees, tree, dir);
      return dir;
    }
    const install = await installOffline(dir, [...this.trees.list(tree).files.keys()]);
    if (install?.exitCode === 0) return dir;
    if (borrowsPackages) {
      removeDir(dir);
      return this.makePlain({ tree, ignored: [], borrowsPackages: true });
    }
    const why = install?.output.trim().split('\n')[0];
    throw new Error(`the lockfile changed, and the old packages cannot be installed offline${why ? ` (${clip(why, 80)})` : ''}`);
  }
}
