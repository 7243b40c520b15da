import { differsInNamesAlone } from '@oguard/javascript';
import type { Baseline, ChangedFile, TestGap } from '@oguard/model';
import type { Repository } from '@oguard/store';
import { folderOf, isCode, isInside, isNamedAsTest, isToolConfig } from '@oguard/util';
import { inspect } from '../../inspection/inspect.ts';
import { makePlan } from '../../pipeline/plan.ts';

/** An area is the nearest folder with this many other source files, or else the project. */
const AREA = 2;

const isView = (path: string): boolean => /\.([jt]sx|vue|svelte|astro)$/.test(path);

/** Production code that behaves differently since a baseline, and that no test can run. */
export async function findTestGaps(repository: Repository, since: Baseline): Promise<TestGap[]> {
  const inspection = await inspect(repository, { cwd: repository.root, mode: 'final', since });
  const { graph, changes } = inspection.analysis;
  const { checks, diff } = await makePlan(inspection);
  const isTested = (path: string): boolean => [...graph.dependantsOf([path])].some(isNamedAsTest);
  const isCovered = (path: string): boolean =>
    isTested(path) || checks.some(({ command, covers }) => command.kind === 'test' && covers.includes(path));
  const changed = changes.filter(
    ({ status, production, runtime, barrel, syntaxError }) =>
      status !== 'deleted' && production && runtime && !barrel && !syntaxError,
  );
  const deleted = changes.filter(({ status, path }) => status === 'deleted' && isCode(path)).map(({ path }) => path);

  /** An export that only its own declaration names cannot have run, though its file is loaded. */
  const uncalled = ({ path, symbols }: ChangedFile): string[] => {
    const own = diff.now(path)!;
    const users = [...graph.dependantsOf([path])].filter((file) => file !== path && (graph.isTestSide(file) || isTested(file)));
    const words = [own, ...diff.readAll(diff.tree, users)].flatMap((text) =>
      text!.replace(/^export \{[^}]*\} from .*/gm, '').split(/[^\w$]+/),
    );
    const isFunction = (name: string): boolean =>
      new RegExp(`^export ((async )?function\\*? |class |const (?=${name}\\b.*=>))${name}\\b`, 'm').test(own);
    return symbols.filter((name) => /^\w+$/.test(name) && isFunction(name) && words.indexOf(name) === words.lastIndexOf(name));
  };

  const neighboursOf = (path: string): TestGap['neighbours'] => {
    const { name, root } = graph.ownerOf(path);
    // Views often go untested beside logic that does not.
    const peers = graph
      .filesOf(name)
      .filter((file) => file !== path && isCode(file) && !file.includes('.d.') && !graph.isTestSide(file) && !isToolConfig(file))
      .filter((file) => isView(file) === isView(path) && diff.baseline.files.has(file));
    let area = folderOf(path);
    while (area !== root && area !== '.' && peers.filter((file) => isInside(file, area)).length < AREA) area = folderOf(area);
    const around = peers.filter((file) => isInside(file, area));
    return { all: around.length, tested: around.filter(isTested).length };
  };

  return changed
    .filter(({ path }) => isCode(path) && !isToolConfig(path))
    .flatMap((change): TestGap[] => {
      const { path, from, status } = change;
      const covered = isCovered(path);
      const symbols = covered ? uncalled(change) : change.symbols;
      if (covered && symbols.length === 0) return [];
      const earlier = status === 'added' ? deleted : [from ?? path];
      const renamed = earlier.some((old) => differsInNamesAlone(path, diff.before(old)!, diff.now(path)!));
      return [{ file: path, symbols, renamed, neighbours: covered ? { all: 1, tested: 1 } : neighboursOf(path) }];
    });
}
