import { readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { clip, type Job, type TreeId } from '@oguard/model';
import {
  copyIgnored,
  copyTree,
  digest,
  lendPackages,
  makeTemporaryDir,
  removeDir,
  runShell,
  scriptEnvironment,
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

/** Copies of other trees, such as the baseline, in temporary folders. They last as long as the worker. */
export class Copies {
  private readonly made = new Map<TreeId, Promise<string>>();
  private readonly prefix: string;

  constructor(private readonly trees: Trees) {
    this.prefix = `oguard-${digest(trees.root).slice(0, 8)}-`;
  }

  async dirFor(copy: NonNullable<Job['copy']>): Promise<string> {
    if (!this.made.has(copy.tree)) this.made.set(copy.tree, this.make(copy));
    const dir = await this.made.get(copy.tree)!;
    copyIgnored(this.trees.root, dir, copy.ignored);
    return dir;
  }

  /** Also removes what a killed worker of this worktree left behind. */
  removeAll(): void {
    this.made.clear();
    for (const name of readdirSync(tmpdir())) if (name.startsWith(this.prefix)) removeDir(join(tmpdir(), name));
  }

  private async make({ tree, borrowsPackages }: NonNullable<Job['copy']>): Promise<string> {
    const dir = makeTemporaryDir(this.prefix);
    copyTree(this.trees, tree, dir);
    if (borrowsPackages === true) {
      lendPackages(this.trees, tree, dir);
      return dir;
    }
    const { files } = this.trees.list(tree);
    const line = OFFLINE_INSTALLS.find(([lockfile]) => files.has(lockfile))?.[1];
    const install =
      line === undefined
        ? undefined
        : await runShell(line, {
            cwd: dir,
            env: scriptEnvironment(dir, { NODE_ENV: 'development' }),
            timeoutMs: INSTALL_TIMEOUT_MS,
          });
    if (install?.exitCode === 0) return dir;
    if (borrowsPackages) {
      removeDir(dir);
      return this.make({ tree, ignored: [], borrowsPackages: true });
    }
    const why = install?.output.trim().split('\n')[0];
    throw new Error(`the lockfile changed, and the old packages cannot be installed offline${why ? ` (${clip(why, 80)})` : ''}`);
  }
}
