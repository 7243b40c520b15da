// Follows imports from some files to all that they can load.
import { posix } from 'node:path';
import type { Opacity } from '@oguard/common';
import type { Alias, Suite } from '@oguard/model';
import { baseName, isCode, isInside, isToolConfig, unique } from '@oguard/util';
import type { Confirmed } from './confirmed.ts';
import type { Graph } from './graph.ts';
import { isForeign, isThroughLoader, type Link, type Module } from './modules.ts';
import { isRelative, withoutQuery, type Resolver } from './resolver.ts';
import { standInsIn } from './stand-ins.ts';

/** All that some files can reach through imports. */
export interface Reach {
  /** Each file, with the number of imports that lead to it. */
  files: Map<string, number>;
  outputs: Map<string, boolean>;
  ignored: Set<string>;
  missing: Set<string>;
  unresolved: { file: string; line: number; specifier: string }[];
  opaque?: { file: string; how: Opacity };
  prose: Set<string>;
  /** Files and folders of other projects that its code names, and may read. */
  named: Set<string>;
  variables: Set<string>;
  /** The first import whose own inputs are not known: an installed package, or a file that is no code. */
  foreign?: { file: string; specifier: string };
  /** Files that are imported as text, or through another loader. */
  asText: Set<string>;
  opensUnseen?: boolean;
}

/** An import, as the test's runner resolves it. */
export interface ResolvedImport {
  specifier: string;
  line: number;
  files: string[];
  /** It may load the files without naming what it takes from them: a mock, or a path with a computed end. */
  isLoose: boolean;
  /** It loads a build, and the files are all that may have gone into that. */
  isBuilt?: boolean;
}

export const isNamedIn = ({ named }: Reach, path: string): boolean => [...named].some((target) => isInside(path, target));

interface Step {
  links: Link[];
  files: string[];
  /** Set when the module reaches beyond its imports. */
  module: Module | undefined;
  /** The links that do more than lead to files. */
  remarkable: Link[];
  variables: string[];
  foreign: string | undefined;
  asText: string[];
  opensUnseen: boolean;
}

/** Follows imports as one runner would, with its aliases and export conditions. */
export class Walker {
  private readonly steps = new Map<string, Step>();
  private readonly aliases: (Alias & { expression: RegExp })[];
  private readonly standIns: (link: Link) => string[];
  /** Set where an alias or a stand-in may lead this runner elsewhere than the graph's edges do. */
  private readonly confirmed: Confirmed | undefined;
  /** Files with an import for which an alias finds no file. One may come without the tree changing. */
  private readonly unsettled = new Set<string>();

  constructor(
    private readonly graph: Graph,
    private readonly resolver: Resolver,
    private readonly suite?: Pick<Suite, 'aliases' | 'conditions' | 'platforms'>,
  ) {
    this.aliases = (suite?.aliases ?? []).map((alias) => ({ ...alias, expression: new RegExp(alias.pattern) }));
    const standIns = suite && standInsIn(graph.tree, suite.platforms ?? []);
    this.standIns = standIns ?? (() => []);
    if (this.aliases.length > 0 || standIns)
      this.confirmed = graph.edges.confirmedFor(JSON.stringify([suite!.aliases, suite!.conditions, suite!.platforms]));
  }

  from(starts: string[]): Reach {
    return this.walk(starts, true);
  }

  /** For the thousands of files of a whole project. It reads few modules, and so leaves `foreign` and `asText` incomplete. */
  fromMany(starts: string[]): Reach {
    return this.walk(starts, false);
  }

  /** Gives a test for files whose imports lead to none of `paths`, and add nothing but files to a walk. It follows none of them. */
  apartFrom(paths: string[], notesForeign: boolean): (file: string) => boolean {
    return this.graph.edges.apartFrom(paths, notesForeign, this.confirmed);
  }

  /** Spares later checks the reading of the modules that have been walked so far. */
  save(): void {
    this.confirmed?.save();
  }

  /** The files that a file imports, if that is all there is to say of it. */
  private plainImportsOf(file: string, notesForeign: boolean): string[] | undefined {
    const { edges } = this.graph;
    const { confirmed } = this;
    const place = confirmed && edges.placeOf(file);
    if (confirmed && place !== undefined && !confirmed.has(place)) {
      if (!this.steps.has(file) && this.isAsStored(file)) confirmed.add(place);
      return undefined;
    }
    return edges.plainImportsOf(file, notesForeign);
  }

  private isAsStored(file: string): boolean {
    const { edges } = this.graph;
    const { files, remarkable, foreign, asText } = this.stepFrom(file);
    const stored = edges.plainImportsOf(file, false);
    if (!stored || remarkable.length > 0 || this.unsettled.has(file)) return false;
    const turnsOutward = (foreign !== undefined || asText.length > 0) && edges.plainImportsOf(file, true) !== undefined;
    return !turnsOutward && unique(files).join('\0') === unique(stored).join('\0');
  }

  private walk(starts: string[], notesForeign: boolean): Reach {
    const reach: Reach = {
      files: new Map(starts.map((file) => [file, 0])),
      outputs: new Map(),
      ignored: new Set(),
      missing: new Set(),
      unresolved: [],
      prose: new Set(),
      named: new Set(),
      variables: new Set(),
      asText: new Set(),
    };
    const queue = [...reach.files.keys()];
    const visit = (files: string[], depth: number): void => {
      for (const next of files) {
        if (reach.files.has(next)) continue;
        reach.files.set(next, depth);
        queue.push(next);
      }
    };
    for (const file of queue) {
      const depth = reach.files.get(file)! + 1;
      const plain = this.plainImportsOf(file, notesForeign);
      if (plain) {
        visit(plain, depth);
        continue;
      }
      const { files, module, remarkable, variables, foreign, asText, opensUnseen } = this.stepFrom(file);
      visit(files, depth);
      for (const name of variables) reach.variables.add(name);
      for (const path of asText) reach.asText.add(path);
      if (foreign) reach.foreign ??= { file, specifier: foreign };
      reach.opensUnseen ||= opensUnseen;
      if (module) {
        if (module.opaque) reach.opaque ??= { file, how: module.opaque };
        for (const project of this.builtFor(file, module.built)) reach.outputs.set(project, reach.outputs.get(project) ?? false);
        for (const path of this.graph.namedBy(file, module)) reach.named.add(path);
        for (const name of module.prose ?? []) reach.prose.add(name);
      }
      for (const { output, ignored, missing, unresolved, line, specifier } of remarkable) {
        if (ignored) reach.ignored.add(ignored);
        if (missing) reach.missing.add(missing);
        if (unresolved) reach.unresolved.push({ file, line, specifier });
        if (!output || reach.outputs.get(output.project)) continue;
        reach.outputs.set(output.project, output.certain);
        // A build may put any of its inputs into any of its outputs.
        if (output.certain) visit(this.inputsOf(output.project), depth);
      }
    }
    return reach;
  }

  /** A file's imports, each with all the files that it may load. */
  importsOf(file: string): ResolvedImport[] {
    return this.stepFrom(file).links.map((link) => {
      const { specifier, line, kind, output } = link;
      const built = output?.certain ? this.inputsOf(output.project) : [];
      const isLoose = kind === 'optional' || kind === 'prefix' || specifier !== withoutQuery(specifier);
      return { specifier, line, isLoose, isBuilt: built.length > 0, files: [...link.files, ...this.standIns(link), ...built] };
    });
  }

  /** The files that an import would load, if a file had it. Undefined if that cannot be told. */
  targetsOf(file: string, specifier: string): string[] | undefined {
    const written = { specifier, line: 1 };
    const link = { ...this.resolver.resolve(file, written), ...written };
    const seen = this.suite ? this.asRunnerSees(file, link) : link;
    return seen.unresolved || seen.ignored || seen.output?.certain ? undefined : [...seen.files, ...this.standIns(seen)];
  }

  private inputsOf(project: string): string[] {
    return this.graph.filesOf(project).filter((path) => this.graph.isBuildInput(path));
  }

  /** Every test of a suite passes through much the same files. */
  private stepFrom(file: string): Step {
    let step = this.steps.get(file);
    if (!step) {
      const module = this.graph.modules.get(file);
      const asWritten = !this.suite || this.aliases.length + this.suite.conditions.length === 0;
      const links = (module?.links ?? []).map((link) => (asWritten ? link : this.asRunnerSees(file, link)));
      step = {
        links,
        files: links.flatMap((link) => [...link.files, ...this.standIns(link)]),
        // A config reads manifests and the like, which are in every key already.
        module: (module?.opaque ?? module?.prose) && !isToolConfig(file) ? module : undefined,
        remarkable: links.filter((link) => link.output ?? link.ignored ?? link.missing ?? link.unresolved),
        variables: module?.variables ?? [],
        // What a config's imports can do, its runner's layout says.
        foreign: isToolConfig(file) || !isCode(file) ? undefined : links.find(isForeign)?.specifier,
        asText: links.filter(isThroughLoader).flatMap((link) => link.files),
        opensUnseen: links.some(({ specifier }) => specifier === 'node:sqlite'),
      };
      this.steps.set(file, step);
    }
    return step;
  }

  /** The projects whose build output a test may start or read, going by the paths that it names. */
  private builtFor(file: string, paths: string[] = []): string[] {
    const { graph } = this;
    return (graph.isTestSide(file) ? paths : []).flatMap((path) => {
      const named = [...graph.projects.values()].find(({ root }) => root !== '.' && `/${path}`.includes(`/${baseName(root)}/`));
      const { name, root } = named ?? graph.ownerOf(file);
      const folder = posix.join(root, /\b(dist|build|out|lib)\b/.exec(path)![1]!);
      return graph.filesOf(name).some((tracked) => isInside(tracked, folder)) ? [] : [name];
    });
  }

  private asRunnerSees(file: string, link: Link): Link {
    const { specifier, line, kind, cruised } = link;
    // A runner's projects may give one alias different meanings, and each counts.
    const targets = (kind === 'prefix' ? [] : this.aliases).flatMap(({ expression, replacements, whole }) => {
      const groups = expression.exec(specifier);
      return (groups ? replacements : []).flatMap((replacement) => {
        const path = whole
          ? replacement.replace(/\$(\d)/g, (_, group: string) => groups![Number(group)] ?? '')
          : specifier.replace(expression, replacement);
        const target = path.startsWith('{root}')
          ? this.resolver.resolvePath(file, posix.join('.', withoutQuery(path).slice('{root}'.length)))
          : this.resolver.resolve(file, { specifier: path, line });
        return target.unresolved ? [] : [target];
      });
    });
    if (targets.length === 0 && this.aliases.some(({ expression }) => expression.test(specifier))) this.unsettled.add(file);
    // The type checker still follows a relative import to its own file.
    const files = [...targets.flatMap((target) => target.files), ...(isRelative(specifier) ? link.files : [])];
    if (targets.length > 0) return { specifier, line, cruised, ...targets[0], files };
    return link.conditions?.some((condition) => this.suite!.conditions.includes(condition))
      ? { ...link, output: undefined }
      : link;
  }
}
