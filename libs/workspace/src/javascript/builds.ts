import { unique, type Command } from '@oguard/model';
import { wholeCommand, type CommandContext } from './commands.ts';
import { dangerOf, recognise } from './programs.ts';
import { targetOf, type Target, type TargetSource } from './targets.ts';

const BUILD_NAMES = ['build', 'compile', 'build:lib', 'bundle', 'prepack'];

/** Finds each project's build, and the other targets that checks are declared to need. */
export class Builds {
  readonly byId: Record<string, Command> = {};
  private readonly resolved = new Map<string, string[]>();

  constructor(private readonly sources: ReadonlyMap<string, TargetSource>) {}

  contextFor(source: TargetSource): CommandContext {
    return { project: source.node, target: (name) => targetOf(source, name), needsOf: (target) => this.needsOf(target) };
  }

  /** The build that makes a project's output. */
  mainBuild(project: string): Command | undefined {
    for (const name of BUILD_NAMES) {
      this.resolve(project, name);
      const build = this.byId[`${name}:${project}`];
      if (build) return build;
    }
    return undefined;
  }

  private needsOf(target: Target): string[] {
    return unique(
      target.needs.flatMap((need) =>
        need.project.startsWith('^')
          ? this.ofDependencies(need.project.slice(1), need.target, new Set())
          : this.resolve(need.project, need.target),
      ),
    );
  }

  /** As in Nx, a dependency without the target passes the need on to its own. */
  private ofDependencies(project: string, name: string, seen: Set<string>): string[] {
    return (this.sources.get(project)?.node.dependencies ?? []).flatMap((dependency) => {
      if (seen.has(dependency)) return [];
      seen.add(dependency);
      const direct = this.resolve(dependency, name);
      return direct.length > 0 ? direct : this.ofDependencies(dependency, name, seen);
    });
  }

  /** The ids that stand for a target: its own, or those of its needs if it has nothing to run. */
  private resolve(project: string, name: string): string[] {
    const id = `${name}:${project}`;
    const known = this.resolved.get(id);
    if (known) return known;
    this.resolved.set(id, []);
    const source = this.sources.get(project);
    const target = source && targetOf(source, name);
    if (!source || !target) return [];
    const segments = target.segments.filter(
      (segment) => !['noise', ...(source.node.root === source.node.home ? ['delegate'] : [])].includes(recognise(segment).role),
    );
    const runnable = segments.length > 0 && !segments.some((segment) => dangerOf(segment) === 'it watches');
    const kept = segments.filter((segment) => !dangerOf(segment));
    if (runnable && kept.length > 0) this.byId[id] = wholeCommand(id, 'build', target, kept, this.contextFor(source));
    const ids = id in this.byId ? [id] : this.needsOf(target);
    this.resolved.set(id, ids);
    return ids;
  }
}
