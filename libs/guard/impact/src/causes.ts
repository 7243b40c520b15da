// Works out which changes can select a test, and which projects must run whole.
import type { ChangedFile, Mode } from '@oguard/model';
import { isJavaScriptTooling } from '@oguard/registry';
import { pathsOf, type Analysis } from './analysis.ts';

/** The changes that can select a test in one mode, and the projects that they make run whole. */
export interface Causes {
  /** Changes that reach tests through imports, by the file at which a test meets them. */
  byFile: Map<string, { change: ChangedFile; gone?: string }[]>;
  /** Changes that count in this mode. */
  effective: ChangedFile[];
  /** Projects that own or depend on one of them. */
  touched: ReadonlySet<string>;
  whole: Map<string, string>;
  /** The same for other languages, which JavaScript's manifests and configs do not concern. */
  wholeForOthers: Map<string, string>;
}

export function findCauses(analysis: Analysis, mode: Mode): Causes {
  const { graph } = analysis;
  const effective = analysis.changes.filter(
    (change) => change.role !== 'guard' && change.role !== 'prose' && !(mode === 'fast' && change.cosmetic),
  );
  // A web app at the root owns its pages and styles, unless code of a native unit below it names them.
  const isWebAsset = (path: string): boolean =>
    graph.root.manifest !== undefined &&
    !graph.isTestSide(path) &&
    /\.(html|s?css|less|svg|png|jpe?g|webp|ico|woff2?)$/.test(path) &&
    !analysis.isNamedByOtherLanguage(path);
  const byFile: Causes['byFile'] = new Map();
  const meet = (file: string, cause: { change: ChangedFile; gone?: string }): unknown =>
    byFile.set(file, [...(byFile.get(file) ?? []), cause]);
  const whole = new Map<string, string>();
  const wholeForOthers = new Map<string, string>();
  const runWhole = (projects: Iterable<string>, reason: string, isTooling = false): void => {
    for (const project of projects)
      for (const each of isTooling ? [whole] : [whole, wholeForOthers]) if (!each.has(project)) each.set(project, reason);
  };

  // A runner's alias may place prose that the general graph could not.
  for (const change of analysis.changes) if (change.role === 'prose') meet(change.path, { change });
  const files = effective.filter((change) => change.role !== 'lockfile');
  for (const change of files) {
    meet(change.path, { change });
    const gone = change.status === 'deleted' ? change.path : change.from;
    for (const importer of gone === undefined ? [] : analysis.importersOf(gone)) meet(importer, { change, gone });

    const owners = pathsOf(change).map((path) => analysis.ownerOf(path));
    if (owners.length === 2 && owners[0] !== owners[1] && change.role === 'source') {
      runWhole(graph.withDependants(owners), `${change.from} moved from ${owners[1]} to ${owners[0]}`);
    }
    for (const path of pathsOf(change).filter((each) => graph.isUnplaced(each))) {
      const owner = analysis.ownerOf(path);
      const reason = `${path} changed, and no import shows which tests use it`;
      const isTooling = isJavaScriptTooling(path);
      runWhole([owner], `${reason}, so all of ${owner} runs`, isTooling);
      if (owner === graph.root.name)
        runWhole(graph.projects.keys(), `${reason}; no project owns it, so everything runs`, isTooling || isWebAsset(path));
      else if (graph.isRoot(owner)) runWhole(graph.heldBy(owner), `${reason}, so all of its workspace runs`, isTooling);
      if (owner !== graph.root.name && mode === 'final')
        runWhole(graph.withDependants([owner]), `${reason}, so the dependants of ${owner} run`, isTooling);
    }
  }
  for (const [project, reason] of analysis.upgraded) runWhole([project], reason, true);

  const paths = files.flatMap(pathsOf);
  const owners = [...paths, ...graph.dependantsOf(paths)].map((path) => analysis.ownerOf(path));
  const touched = mode === 'final' ? analysis.affected : graph.withDependants(owners);
  for (const project of touched) {
    // A manifest often lists a package that its project only imports through another.
    const through = graph
      .implicitDependenciesOf(project)
      .find((dependency) => touched.has(dependency) && !(mode === 'fast' && graph.importsAtAll(project, dependency)));
    if (through) runWhole([project], `it depends on ${through} by an edge that no import explains (an implicit dependency)`);
  }
  return { byFile, effective, touched, whole, wholeForOthers };
}
