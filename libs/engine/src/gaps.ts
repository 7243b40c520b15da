import { differsInNamesAlone } from '@oguard/impact';
import { folderOf, isCode, isInside, isNamedAsTest, isToolConfig, type Baseline, type TestGap } from '@oguard/model';
import { inspect } from './inspect.ts';
import { makePlan } from './plan.ts';
import type { Repository } from './repository.ts';

/** An area is the nearest folder with this many other source files, or else the project. */
const AREA = 2;

const isView = (path: string): boolean => /\.([jt]sx|vue|svelte|astro)$/.test(path);

/** Production code that behaves differently since a baseline, and that no test imports, however indirectly. */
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
  return changed
    .filter(({ path }) => isCode(path) && !isToolConfig(path) && !isCovered(path))
    .map(({ path, from, symbols }) => {
      const { name, root } = graph.ownerOf(path);
      // Views often go untested beside logic that does not.
      const peers = graph
        .filesOf(name)
        .filter(
          (file) =>
            file !== path &&
            isCode(file) &&
            !file.includes('.d.') &&
            !graph.isTestSide(file) &&
            !isToolConfig(file) &&
            isView(file) === isView(path),
        )
        .filter((file) => diff.baseline.files.has(file));
      let area = folderOf(path);
      while (area !== root && area !== '.' && peers.filter((file) => isInside(file, area)).length < AREA) area = folderOf(area);
      const around = peers.filter((file) => isInside(file, area));
      const before = diff.before(from ?? path);
      return {
        file: path,
        symbols,
        renamed: before !== undefined && differsInNamesAlone(path, before, diff.now(path)!),
        neighbours: { all: around.length, tested: around.filter(isTested).length },
      };
    });
}
