// The guard narrows a run, reads a report and keeps a runner warm by what it knows of a tool's insides.
// Of a major version that it was never tested with, it trusts the exit status alone.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type { Command, Project, RepositoryModel } from '@oguard/model';
import { findInstalled, noteRead, readJson, usesPlugAndPlay } from '@oguard/os';
import { getOrInsert, shellJoin, shellQuote } from '@oguard/util';
import { nodeVersion } from '../packages/node-version.ts';
import { runnerOf, toolOf } from '../tools/table.ts';
import { type Tested } from '../tools/descriptor.ts';
import { leniently } from './leniently.ts';

/** The versions of Nx whose executors the guard takes apart. */
const NX_MAJORS = [21, 22, 23, 24];

/** With these, a runner chooses tests by what it remembers of its last run, or by git. */
const CHOOSES = /^(-[of]|--(since-?last-?run|last-?failed|only-?(changed|failures)))$/i;

/** The model, with each command of an untested major version as one that runs whole. */
export function withUntestedToolsWhole(dir: string, model: RepositoryModel): RepositoryModel {
  const versions = new Versions(dir);
  const adapt = (command: Command, project: Project | undefined): Command => {
    const tool = toolOf(command)?.tested;
    if (!tool) return command;
    const { nx } = command;
    if (nx?.executor) {
      const [major] = numbersOf(versions.installed(join(dir, nx.workspace), nx.executor.package));
      if (major !== undefined && !NX_MAJORS.includes(major)) return throughNx(command, major);
    }
    const version = versions.of(tool, command, project);
    const [major, minor = Infinity] = numbersOf(version);
    if (major === undefined) return command;
    const own = tool.isRuntime ? { ...command, runtime: `${tool.name} ${version}` } : command;
    if (!tool.majors.includes(major)) return asItStands(own, `${tool.name} ${major}`);
    return major === tool.majors[0] && minor < (tool.leastMinor ?? 0) ? asItStands(own, `${tool.name} ${major}.${minor}`) : own;
  };
  const projects = model.projects.map((project) => ({
    ...project,
    commands: project.commands.map((command) => adapt(command, project)),
    ...(project.otherSuites && {
      otherSuites: project.otherSuites.map((suite) => ({
        ...suite,
        commands: suite.commands.map((each) => adapt(each, project)),
      })),
    }),
  }));
  return { ...model, projects };
}

function asItStands(command: Command, untested: string): Command {
  // The repository has no command of its own to run in its place.
  if (command.inferred) return { ...command, untested };
  const { kind, launcher, patterns = [], nx } = command;
  const args = command.args.filter((word) => !(kind === 'test' && command.tool !== 'mocha' && CHOOSES.test(word)));
  const words = [...launcher, ...(runnerOf(command)?.once?.(args) ?? args)];
  // nyc may load a compiler for the runner.
  const wrapper = command.coverage?.wrapper[0] === 'nyc' ? leniently(command.coverage.wrapper) : [];
  const line = [...wrapper, ...words].map((word) => (patterns.includes(word) ? word : shellQuote(word))).join(' ');
  return {
    ...command,
    untested,
    tool: 'other',
    launcher: words,
    args: [],
    line,
    // At the root, a linter would come upon the guard's state. A copy has none.
    ...(kind === 'lint' && command.cwd === '.' && { editsFiles: true }),
    // Nx would run the target with the options that were taken out here.
    nx: nx && { ...nx, isWhole: false },
  };
}

/** What an executor amounts to is known only for the tested versions, so the repository's own Nx runs it. */
function throughNx(command: Command, major: number): Command {
  const { workspace, project, name, executor } = command.nx!;
  const words = [
    'nx',
    'run',
    `${project}:${name}`,
    '--skip-nx-cache',
    // The guard has run those already. Earlier versions would hand this flag to the executor.
    ...(major >= 20 ? ['--exclude-task-dependencies'] : []),
    ...executor!.unsafeOptions.map((option) => `--${option}=false`),
  ];
  return {
    ...command,
    untested: `${executor!.package} ${major}`,
    tool: 'other',
    cwd: workspace,
    launcher: words,
    args: [],
    env: {},
    line: shellJoin(words),
    nx: undefined,
  };
}

/** A version that cannot be told is undefined, and a tool that is not installed is reported elsewhere. */
class Versions {
  private readonly found = new Map<string, string | undefined>();
  private readonly hasPackages = new Map<string, boolean>();

  constructor(private readonly dir: string) {}

  of(tool: Tested, { cwd, launcher }: Command, project: Project | undefined): string | undefined {
    if (tool.package === 'node') return this.once('node', nodeVersion);
    if (tool.isRuntime) return this.ofProgram(join(this.dir, cwd), tool.package);
    const name = tool.otherPackages?.[launcher.at(-1)!] ?? tool.package;
    const installed = this.installed(join(this.dir, cwd), name);
    return installed ?? (usesPlugAndPlay(this.dir) ? project?.manifest?.dependencies[name] : undefined);
  }

  /** That of the program which a script in the folder would find. */
  private ofProgram(folder: string, name: string): string | undefined {
    const onPath = (process.env.PATH ?? '').split(delimiter).map((each) => join(each, name));
    const path = findInstalled(folder, `.bin/${name}`) ?? onPath.find((each) => existsSync(noteRead(each)));
    return path && this.once(path, () => spawnSync(path, ['--version'], { encoding: 'utf8', timeout: 10_000 }).stdout?.trim());
  }

  installed(folder: string, name: string): string | undefined {
    return this.once(`${name} in ${folder}`, () => {
      if (!this.hasPackages.has(folder)) this.hasPackages.set(folder, existsSync(join(folder, 'node_modules')));
      const manifest = this.hasPackages.get(folder) ? readJson(join(folder, 'node_modules', name, 'package.json')) : undefined;
      if (manifest) return String((manifest as { version?: unknown }).version);
      return dirname(folder) === folder ? undefined : this.installed(dirname(folder), name);
    });
  }

  private once(key: string, find: () => string | undefined): string | undefined {
    return getOrInsert(this.found, key, find);
  }
}

/** The major version, then the minor. */
const numbersOf = (version: string | undefined): number[] =>
  /^[v^~]?(\d+(?:\.\d+)?)/
    .exec(version ?? '')?.[1]!
    .split('.')
    .map(Number) ?? [];
