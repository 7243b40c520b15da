// The generators whose ignored output a project's checks may read, and the changes that may have made that output stale.
import { ignoredIn } from '@oguard/git';
import { pathsOf } from '@oguard/impact';
import type { Build, Command, GeneratorRun, ObservedCause, PathChange } from '@oguard/model';
import { AGENT_FOLDERS, anyNameIn, baseName, digest, isBuildFolder, isInside, listed, memoize, unique } from '@oguard/util';
import type { PlanInput } from '../input.ts';
import { generatorInputsAmong } from './generator-inputs.ts';

const OF_AGENTS = anyNameIn(AGENT_FOLDERS);
const NOT_GENERATED =
  /(^|\/)(node_modules|coverage|\.(oguard|nx|turbo|cache|next|husky|idea|vscode|env[^/]*|DS_Store|\w+cache))(\/|$)|\.(log|tsbuildinfo)$/;

export class Generators {
  private readonly all: Command[];
  private readonly changes: PathChange[];

  /** The changed files that a generator may read. Until one has been seen to run, final mode suspects all but tests. */
  private readonly inputsOf = memoize((command: Command): string[] => {
    const { repository, mode, analysis } = this.input;
    const run = repository.store.memos.get('generators', command.id, digest(command.line)) as GeneratorRun | undefined;
    const near = this.changes.filter(({ path }) => this.isNear(command, path));
    const unknown = !run && mode === 'final' ? near.filter(({ path }) => !analysis.graph.isTestSide(path)) : [];
    return unique([
      ...generatorInputsAmong(run?.isComplete ? this.changes : near, command, run),
      ...unknown.map(({ path }) => path),
    ]);
  });

  private readonly usedBy = memoize((project: string): Command[] => {
    const { graph } = this.input.analysis;
    const used = this.all.length > 0 ? graph.withDependencies(graph.heldBy(project)) : new Set<string>();
    const owners = new Set([...used, ...graph.rootsAbove(used)]);
    return this.all.filter((command) => owners.has(command.project));
  });

  constructor(private readonly input: Pick<PlanInput, 'repository' | 'mode' | 'analysis'>) {
    const { analysis, repository } = input;
    const hasIgnoredOutput = memoize((folder: string) =>
      ignoredIn(repository.root, folder).some(
        (path) =>
          !NOT_GENERATED.test(path) &&
          !OF_AGENTS.test(path) &&
          !(path.endsWith('/') && isBuildFolder(baseName(path.slice(0, -1)))),
      ),
    );
    this.all = Object.values(analysis.model.builds).filter(
      ({ generates, project }) =>
        generates && (generates === 'anywhere' || hasIgnoredOutput(analysis.graph.projects.get(project)!.root)),
    );
    this.changes = analysis.changes
      .filter(({ role }) => role !== 'guard')
      .flatMap((change) => pathsOf(change).map((path) => ({ path, status: change.status })));
  }

  /** Those that a command has not among its own steps or its builds. */
  before(command: Command, builds: Command[]): Build[] {
    if (command.provided || !['test', 'typecheck', 'build', 'command'].includes(command.kind)) return [];
    const isRun = ({ line, cwd }: Command): boolean =>
      [command, ...builds].some((each) => each.cwd === cwd && each.line.includes(line));
    return this.usedBy(command.project)
      .filter((generator) => !isRun(generator))
      .map((generator) => ({
        command: generator,
        key: digest(generator),
        changed: this.inputsOf(generator),
        changes: this.changes.filter(({ path }) => this.isNear(generator, path) || this.inputsOf(generator).includes(path)),
      }));
  }

  causeFor(project: string): ObservedCause | undefined {
    const touched = this.usedBy(project).filter((command) => this.inputsOf(command).length > 0);
    const covers = unique(touched.flatMap((command) => this.inputsOf(command)));
    return touched[0] && { reason: `${touched[0].origin} may generate code from ${listed(covers)}, which changed`, covers };
  }

  /** The projects whose checks are to run for that reason. */
  affected(): string[] {
    const { projects } = this.input.analysis.model;
    return this.all.length > 0 ? projects.map(({ name }) => name).filter((name) => this.causeFor(name)) : [];
  }

  private isNear({ project }: Command, path: string): boolean {
    const { graph } = this.input.analysis;
    const owner = graph.ownerOf(path).name;
    return (
      isInside(path, graph.projects.get(project)!.root) || graph.isRoot(owner) || graph.withDependencies([project]).has(owner)
    );
  }
}
