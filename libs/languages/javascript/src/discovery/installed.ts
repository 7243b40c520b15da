import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Command, Obstacle, Project } from '@oguard/model';
import { findInstalled, readJson, readText, usesPlugAndPlay } from '@oguard/os';
import { digest, foldersUpFrom, listed } from '@oguard/util';
import { readPackageJson } from './manifests.ts';

/** Where each package manager records what it installed. */
const RECORDS = [
  'node_modules/.package-lock.json',
  'node_modules/.pnpm/lock.yaml',
  'node_modules/.yarn-integrity',
  'node_modules/.yarn-state.yml',
  '.pnp.cjs',
];

/** What is on disk, which need not be what the lockfile says. */
export class Installed {
  private readonly versions = new Map<string, [string, string | undefined][]>();
  private readonly records = new Map<string, string>();

  constructor(private readonly dir: string) {}

  /** Changes when anything is installed in a folder. */
  recordsIn(folder: string): string {
    if (!this.records.has(folder)) {
      const dir = join(this.dir, folder);
      // Below the root, a runner may make `node_modules` for its cache alone.
      const holdsAny = existsSync(join(dir, folder === '.' ? 'node_modules' : 'node_modules/.bin'));
      this.records.set(
        folder,
        digest(
          holdsAny,
          RECORDS.map((path) => readText(join(dir, path))),
        ),
      );
    }
    return this.records.get(folder)!;
  }

  digestFor(folder: string): string {
    return digest(foldersUpFrom(folder).map((each) => [this.recordsIn(each), this.versionsIn(each)]));
  }

  /** Whether a package that it or a folder above it declares is not installed. */
  lacksAny({ root }: Project): boolean {
    return foldersUpFrom(root).some((folder) => this.versionsIn(folder).some(([, version]) => version === undefined));
  }

  obstacleTo(command: Command, project: Project, installLine: string, missing: string[]): Obstacle | undefined {
    const install = `Install the dependencies: ${installLine}`;
    const file = join(project.root, 'package.json');
    if (usesPlugAndPlay(this.dir)) return undefined;
    const program = command.launcher[0];
    const cwd = join(this.dir, command.cwd);
    const onPath = (name: string): boolean =>
      (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, name)));
    // For another tool, the word may be the shell's own, and exit status 127 tells soon enough.
    if (
      command.tool !== 'other' &&
      program &&
      program !== 'node' &&
      !program.includes('/') &&
      !findInstalled(cwd, `.bin/${program}`) &&
      !onPath(program)
    ) {
      const declared = this.lacksAny(project);
      return {
        reason: `${program} is not installed`,
        cause: declared ? install : undefined,
        inSetup: true,
        missing: [program],
        nextAction: declared ? install : `Add ${program} to devDependencies and install it.`,
        file,
      };
    }

    return missing.length > 0
      ? {
          reason: `Dependencies are not installed: ${listed(missing)}`,
          nextAction: install,
          cause: install,
          inSetup: true,
          missing,
          file,
        }
      : undefined;
  }

  private versionsIn(folder: string): [string, string | undefined][] {
    let found = this.versions.get(folder);
    if (!found) {
      const json = readPackageJson(this.dir, folder);
      const optional = (json?.optionalDependencies ?? {}) as object;
      const names = Object.keys({ ...(json?.dependencies as object), ...(json?.devDependencies as object) }).filter(
        (name) => !(name in optional),
      );
      found = names.map((name) => {
        const path = findInstalled(join(this.dir, folder), name);
        return [name, path && ((readJson(join(path, 'package.json')) as { version?: string } | undefined)?.version ?? '')];
      });
      this.versions.set(folder, found);
    }
    return found;
  }
}
