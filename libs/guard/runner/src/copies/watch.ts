// The worker's side of the guard in a copy: it gives the orders, and reads from the notes what the copy lacked.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { COPY_ORDERS, measuresEveryFile } from '@oguard/common';
import { writtenAt, type ChangeStart } from '@oguard/git';
import type { Command, Job, RunEvidence } from '@oguard/model';
import { parseJson, readText } from '@oguard/os';
import { baseName, isBuildFolder, isLockfile, isToolConfig, unique } from '@oguard/util';
import type { Note } from './orders.ts';

export interface Copy {
  dir: string;
  /** The user's own folders, which its packages are links into. Empty if they are real copies. */
  originals: string[];
  /** Set when it is one side of a comparison. */
  comparison?: Comparison | undefined;
}

export interface Comparison {
  start: ChangeStart;
  /** It has even what the change may have made. */
  holdsRecent: boolean;
  /** The ignored files and folders of the working tree that it may lack. */
  ignored: string[];
  /** What today's code may have made among the packages. */
  inPackages: string[];
}

/** Tools look for these in every folder above a project. */
const isLookedUp = (path: string): boolean =>
  /(^|\/)(\.[^./][^/]*|package\.json|[tj]sconfig\.json|lerna\.json|nx\.json|pnpm-workspace\.yaml)(\/|$)/.test(path) ||
  isToolConfig(path) ||
  isLockfile(path);

let watches = 0;

/** One job in one copy. */
export class Watch {
  private readonly orders: string;
  private readonly log: string;

  constructor(
    private readonly root: string,
    private readonly copy: Copy,
    private readonly job: Job,
  ) {
    // Beside the copy, so that they go with it and no test sees them.
    this.orders = `${copy.dir}-${++watches}.orders.json`;
    this.log = `${this.orders}l`;
  }

  /** The job, with its commands under the guard. */
  begin(): Job {
    const { dir, originals, comparison } = this.copy;
    const { job } = this;
    if ((originals.length === 0 && !comparison) || job.command.provided || job.command.kind === 'boundary') return job;
    const orders = { dir, log: this.log, originals, ignored: comparison?.ignored ?? [] };
    writeFileSync(this.orders, JSON.stringify(orders), { mode: 0o600 });
    writeFileSync(this.log, '', { mode: 0o600 });
    const guarded = (command: Command): Command => ({ ...command, env: { ...command.env, [COPY_ORDERS]: this.orders } });
    return {
      ...job,
      command: measuresEveryFile(job.command) ? job.command : guarded(job.command),
      builds: job.builds.map((build) => ({ ...build, command: guarded(build.command) })),
    };
  }

  wasStopped(): boolean {
    return this.noted('stopped').length > 0;
  }

  /** The paths that the run wanted, and that the copy lacked or had only as today's code left them. */
  lacked({ output, report = '' }: RunEvidence, isBuild: boolean): string[] {
    const { dir, comparison } = this.copy;
    if (!comparison) return [];
    const { start, holdsRecent, ignored, inPackages } = comparison;
    const said = output + report;
    // Node's module loader and other languages' programs go unseen, but they name what they miss.
    const named = [
      ...ignored.filter((path) => said.includes(`{root}/${path}`)),
      ...inPackages.filter((path) => said.includes(path.split('node_modules/').at(-1)!.split('/')[0]!)),
    ];
    // A build looks at its own earlier output, and needs none of it.
    const sought = this.noted('sought').filter((path) => !isBuild || !(isBuildFolder(path) || /(^|\/)\.\w/.test(path)));
    const wanted = unique([...sought, ...(this.job.copy?.ignored ?? []), ...named]);
    return wanted.filter((path) => {
      const [original, own] = [join(this.root, path), join(dir, path)];
      if (path.startsWith('../')) return !isLookedUp(path) && baseName(path) !== '..' && existsSync(original) && !existsSync(own);
      if (!existsSync(own)) return existsSync(original) || inPackages.includes(path);
      const isOriginal = Math.abs(writtenAt(own) - writtenAt(original)) < 2;
      return holdsRecent && (inPackages.includes(path) || (isOriginal && start.mayHaveMade(path)));
    });
  }

  private noted(kind: Note[0]): string[] {
    const notes = (readText(this.log) ?? '').split('\n').map((line) => parseJson(line) as Note | undefined);
    return notes.flatMap((note) => (note?.[0] === kind ? [note[1]] : []));
  }
}
