// Sums a change's impact up for the verdict: modules, risk and confidence.
import type { ImpactSet, Level } from '@oguard/model';
import { listed, unique } from '@oguard/util';
import { pathsOf, type Analysis } from './analysis.ts';
import { stemOf } from './imports/resolver.ts';
import type { TestSelection } from './selection.ts';

const WIDE = { modules: 5, projects: 3, files: 20, lines: 500 };

export function summarise(analysis: Analysis, tests: Pick<TestSelection, 'doubts' | 'unresolved' | 'lasting'>): ImpactSet {
  const { graph } = analysis;
  const changes = analysis.changes.filter((change) => change.role !== 'guard');
  const code = changes.filter((change) => change.role !== 'prose' && change.role !== 'lockfile');
  const owners = code.flatMap(pathsOf).map((path) => analysis.ownerOf(path));
  // The root is affected by nearly everything, and is a module only for files or checks of its own.
  const dependants = [...analysis.affected].filter((name) => !graph.isRoot(name) || graph.projects.size === 1);
  const modules = unique([...owners, ...dependants.toSorted()]);

  const publicBoundaries = unique(
    code
      .filter((change) => change.changedExports.length > 0 && isExposed(change.path, analysis))
      .flatMap((change) => change.changedExports),
  );
  const unplaced = code.filter((change) => change.role === 'unplaced');
  const unresolved = code.flatMap(({ path }) =>
    (graph.modules.get(path)?.links ?? []).filter((link) => link.unresolved).map((link) => ({ path, link })),
  );
  const serious = [
    ...analysis.doubts,
    ...changes.flatMap((change) =>
      change.syntaxError ? [`${change.path} does not parse, so its symbols and imports are a guess.`] : [],
    ),
  ];
  const passing = unique([
    ...serious,
    ...tests.doubts,
    // Where a runner's alias resolves it, the selection has the last word.
    ...unresolved
      .filter(({ link }) => link.specifier.startsWith('.') && !tests.unresolved.has(link.specifier))
      .map(({ path, link }) => `${path}:${link.line} imports '${link.specifier}', which cannot be resolved.`),
  ]);
  const uncertainty = [
    ...passing,
    ...tests.lasting,
    ...unplaced.map((change) => `No import shows which tests use ${change.path}.`),
  ];

  const lines = code.reduce((sum, change) => sum + change.changedLines, 0);
  const behaves = code.some((change) => change.role !== 'test' && !change.cosmetic) || analysis.upgraded.size > 0;
  const wide = modules.length >= WIDE.modules || code.length >= WIDE.files || lines >= WIDE.lines;
  const spreads =
    modules.length > 1 ||
    unplaced.length > 0 ||
    analysis.upgraded.size > 0 ||
    code.some((change) => change.changedExports.length > 0);
  const risk: Level = !behaves ? 'low' : wide ? 'high' : spreads ? 'medium' : 'low';
  const production = code.filter((change) => change.production);
  const taken = production
    .filter((change) => change.removed.length > 0 && isExposed(change.path, analysis))
    .flatMap((change) => change.removed);
  const projects = unique(production.map((change) => change.project));
  const productionLines = production.reduce((sum, change) => sum + change.changedLines, 0);
  const highImpact = [
    taken.length > 0 && `it takes away ${listed(taken)}, which consumers can use`,
    projects.length >= WIDE.projects && `it changes production code in ${projects.length} projects`,
    production.length >= WIDE.files && `it changes ${production.length} production files`,
    productionLines >= WIDE.lines && `it changes ${productionLines} lines of production code`,
  ].find((reason) => reason !== false);
  return {
    highImpact,
    changes,
    modules,
    publicBoundaries,
    risk,
    uncertainty,
    mayClear: passing.length > 0,
    confidence: serious.length > 0 ? 'low' : uncertainty.length > 0 ? 'medium' : 'high',
  };
}

/** The file is a package's entry, or an entry re-exports from it. */
function isExposed(path: string, { graph }: Analysis): boolean {
  const project = graph.ownerOf(path);
  const stems = (project.manifest?.entries ?? [])
    .map(stemOf)
    .flatMap((stem) => [stem, stem.replace(/(^|\/)(dist|build|lib)(\/(esm|cjs|types))?\//, '$1src/')]);
  const exposed = new Set([path, ...graph.filesOf(project.name)].filter((file) => stems.includes(stemOf(file))));
  for (const file of exposed) {
    for (const link of graph.modules.get(file)?.links ?? [])
      if (link.kind === 'reexport') link.files.forEach((next) => exposed.add(next));
  }
  return exposed.has(path);
}
