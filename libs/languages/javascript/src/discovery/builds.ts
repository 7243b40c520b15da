import type { Command, NxTarget, Project } from '@oguard/model';
import { clip, unique } from '@oguard/util';
import { wholeCommand, type CommandContext } from './commands.ts';
import { callsOf } from './delegation.ts';
import { effectOfName, outwardEffectOf } from './outward.ts';
import { dangerOf, recognise } from './programs.ts';
import { segmentsOf, type Segment } from './script.ts';
import { targetOf, type Target, type TargetSource } from './targets.ts';

const BUILD_NAMES = ['build', 'compile', 'build:lib', 'bundle', 'prepack'];

const doesNothing = (segment: Segment): boolean => recognise(segment).role === 'noise' && !segment.text.includes('>');

/** Finds each project's build, and the other targets that checks are declared to need. */
export class Builds {
  readonly byId: Record<string, Command> = {};
  private readonly resolved = new Map<string, string[]>();
  private readonly refused = new Map<string, Project['refused']>();

  constructor(
    private readonly sources: ReadonlyMap<string, TargetSource>,
    private readonly read: (path: string) => string | undefined,
  ) {}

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

  /** The steps that are left out of a project's builds. */
  refusedIn(project: string): Project['refused'] {
    return this.refused.get(project) ?? [];
  }

  private needsOf(target: Target): string[] {
    return unique(
      target.needs.flatMap((need) =>
        need.project.startsWith('^')
          ? this.ofDependencies(need.project.slice(1), need, new Set())
          : this.resolve(need.project, need.target, need.forwardedBy),
      ),
    );
  }

  /** As in Nx, a dependency without the target passes the need on to its own. */
  private ofDependencies(project: string, need: Target['needs'][number], seen: Set<string>): string[] {
    return (this.sources.get(project)?.node.dependencies ?? []).flatMap((dependency) => {
      if (seen.has(dependency)) return [];
      seen.add(dependency);
      const direct = this.resolve(dependency, need.target, need.forwardedBy);
      return direct.length > 0 ? direct : this.ofDependencies(dependency, need, seen);
    });
  }

  /** The ids that stand for a target: its own, or those of its needs if it has nothing to run. With forwarded options it is another build. */
  private resolve(project: string, name: string, forwardedBy?: NxTarget['forwardedBy']): string[] {
    const id = `${name}:${project}${forwardedBy ? `#${forwardedBy.name}:${forwardedBy.project}` : ''}`;
    const known = this.resolved.get(id);
    if (known) return known;
    this.resolved.set(id, []);
    const source = this.sources.get(project);
    const target = source && targetOf(source, name, forwardedBy);
    if (!source || !target) return [];
    const build = this.commandFor(id, source, target);
    if (build) this.byId[id] = build;
    const ids = build ? [id] : this.needsOf(target);
    this.resolved.set(id, ids);
    return ids;
  }

  private commandFor(id: string, source: TargetSource, target: Target): Command | undefined {
    const { node } = source;
    const refuse = (name: string, reason: string): undefined => {
      const others = this.refusedIn(node.name).filter((each) => each.name !== name);
      this.refused.set(node.name, [...others, { kind: 'build', name, reason }]);
    };
    const delegates = (segment: Segment): boolean => node.root === node.home && recognise(segment).role === 'delegate';
    const own = target.segments.flatMap((segment) => this.followed(segment, node.root));
    const calls = new Map(own.filter(delegates).map((segment) => [segment, callsOf(segment, this.sources)]));
    const called = [...calls.values()].flat();
    const steps = own.flatMap(
      (segment) =>
        calls
          .get(segment)
          ?.flatMap(({ source: member, name }) =>
            targetOf(member, name)!.segments.map((step) =>
              withOwnPrograms({ ...step, trail: [...segment.trail, ...step.trail] }),
            ),
          ) ?? segment,
    );
    // A script that only calls its members' builds adds nothing to those.
    const isMain = ({ source: member, name }: (typeof called)[0]): boolean =>
      this.mainBuild(member.node.name)?.id === `${name}:${member.node.name}`;
    if (own.every((segment) => calls.has(segment) || doesNothing(segment)) && called.every(isMain)) return undefined;

    const reason = effectOfName(target.name) ?? steps.map(dangerOf).find((danger) => danger === 'it watches');
    if (reason) return refuse(target.name, reason);
    const kept = steps.filter((segment) => {
      const effect = outwardEffectOf(segment, this.read);
      if (effect) refuse(clip(segment.words.join(' '), 80), effect);
      return !effect;
    });
    if (kept.every(doesNothing)) return undefined;
    return {
      ...wholeCommand(id, 'build', target, kept.map(tolerating), this.contextFor(source)),
      nx: target.nx && { ...target.nx, isWhole: kept.length === steps.length && calls.size === 0 },
      ...(kept.some(dangerOf) && { editsFiles: true }),
      ...(called.length > 0 && { includes: called.map(({ source: member, name }) => `${name}:${member.node.name}`) }),
    };
  }

  /** Looks into `cd client && npm run build`, since that script may have a step to leave out. */
  private followed(segment: Segment, root: string): Segment[] {
    const { text, cwd, env, literal, trail } = segment;
    const other = cwd !== root && literal ? [...this.sources.values()].find(({ node }) => node.root === cwd) : undefined;
    const steps = other ? segmentsOf(text, { cwd, env, scripts: other.scripts, hooks: other.hooks, trail: [] }) : [];
    if (steps.every((step) => step.trail.length === 0)) return [segment];
    return steps.map((step) => withOwnPrograms({ ...step, trail: [...trail, ...step.trail] }));
  }
}

/** A step of another package finds that package's programs first. */
const withOwnPrograms = (segment: Segment): Segment => ({
  ...segment,
  text: `export PATH="$PWD/node_modules/.bin:$PATH" && ${segment.text}`,
  literal: false,
});

/** `rm -r dist || true` must not fail the build. */
const tolerating = (segment: Segment): Segment =>
  segment.tolerated ? { ...segment, text: `${segment.text} || true`, literal: false } : segment;
