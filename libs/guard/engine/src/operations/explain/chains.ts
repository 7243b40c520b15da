// The imports by which a change reaches a check.
import { pathsOf, type Analysis } from '@oguard/impact';
import type { Chain, ChangedFile, PlannedCheck, Suite } from '@oguard/model';
import { suitesOf, type PlanInput } from '@oguard/planner';

const MOST_CHAINS = 3;

/** As its runner resolves imports, and from its config and setup files too. */
export async function chainsToCheck(input: PlanInput, check: PlannedCheck, changes: ChangedFile[]): Promise<Chain[]> {
  const { command, files, covers } = check;
  if (command.kind !== 'test' || files.length === 0) return [];
  const [suite] = (await suitesOf(input, [command])).suites;
  const setup = (suite?.setup ?? []).filter(({ tests }) => tests?.includes(files[0]!) ?? true).flatMap((each) => each.files);
  const covered = changes.filter(({ path }) => covers.includes(path));
  return chainsTo(input.analysis, [...files, ...(suite?.configFiles ?? []), ...setup], covered, suite);
}

/** A shortest chain from each of the nearest changes to one of `starts`. */
export function chainsTo(analysis: Analysis, starts: string[], changes: ChangedFile[], suite?: Suite): Chain[] {
  const walker = analysis.walker(suite);
  const depths = walker.from(starts).files;
  const depthOf = (file: string): number => depths.get(file) ?? Infinity;

  const stepBefore = (file: string): Chain['steps'][number] => {
    const nearer = [...depths.keys()].filter((each) => depthOf(each) === depthOf(file) - 1);
    for (const importer of nearer) {
      const link = analysis.graph.modules.get(importer)?.links.find(({ files }) => files.includes(file));
      if (link) return { file: importer, line: link.line, specifier: link.specifier };
    }
    // Only the walker knows of aliases and builds.
    return { file: nearer.find((each) => walker.from([each]).files.get(file) === 1) ?? nearer[0]! };
  };

  const meetings = changes.flatMap((change) => {
    const gone = pathsOf(change).filter((path) => !analysis.graph.tree.files.has(path));
    const [at] = [change.path, ...gone.flatMap((path) => analysis.importersOf(path))]
      .filter((file) => depths.has(file))
      .toSorted((a, b) => depthOf(a) - depthOf(b));
    return at === undefined ? [] : [{ change, at }];
  });
  return meetings
    .toSorted((a, b) => depthOf(a.at) - depthOf(b.at))
    .slice(0, MOST_CHAINS)
    .map(({ change, at }) => {
      const steps: Chain['steps'] = at === change.path ? [] : [{ file: at }];
      for (let file = at; depthOf(file) > 0; file = steps.at(-1)!.file) steps.push(stepBefore(file));
      return { changed: change.path, symbols: change.symbols, steps };
    });
}
