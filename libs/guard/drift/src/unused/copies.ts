// Finds new source files that are nearly the same as one which is still there.
import type { Observation } from '@oguard/model';
import { anyNameIn, baseName, folderOf, isInside } from '@oguard/util';
import type { Diff } from '../diff.ts';
import { productionChanges, type Surroundings } from '../production.ts';

/** Files there are alike by design. */
const ALIKE = anyNameIn([
  'locale*',
  'i18n',
  'lang*',
  'translations',
  'migrat*',
  'versions',
  'icons',
  'themes',
  'v1',
  'v2',
  'v3',
  'v4',
]);
const FEWEST_LINES = 5;
const SHARE = 0.8;
const MOST_COMPARED = 200;
const MOST_NEW_FILES = 50;

/** Brackets, imports and comments are much the same in any two files. */
const tellingLines = (text = ''): Set<string> =>
  new Set(
    text
      .split('\n')
      .map((line) => line.replace(/[\s;,]/g, '').replaceAll('"', "'"))
      .filter((line) => /\w.{5}/.test(line) && !/^(\/[/*]|\*|#|import|from|use|package|@)|require\(/.test(line)),
  );

export function nearCopies(diff: Diff, surroundings: Surroundings): Observation[] {
  if (/\b(copy|duplicate|fork|vendor|clone) (of|the file|\S+\.\w+)/i.test(surroundings.task)) return [];
  const { graph } = diff.analysis;
  const added = productionChanges(diff, surroundings).filter(({ status, path }) => status === 'added' && !ALIKE.test(path));
  return added.slice(0, MOST_NEW_FILES).flatMap(({ path, project }): Observation | [] => {
    const lines = tellingLines(diff.now(path));
    if (lines.size < FEWEST_LINES) return [];
    const nearness = (file: string): number =>
      Number(folderOf(file) === folderOf(path)) +
      Number(isInside(file, folderOf(folderOf(path)))) +
      2 * Number(baseName(file).slice(0, 4) === baseName(path).slice(0, 4));
    const others = graph
      .filesOf(project)
      .filter(
        (file) => file.endsWith(path.slice(path.lastIndexOf('.'))) && diff.baseline.files.has(file) && !graph.isTestSide(file),
      )
      .toSorted((a, b) => nearness(b) - nearness(a))
      .slice(0, MOST_COMPARED);
    const shares = diff.readAll(diff.tree, others).map((text, index) => {
      const theirs = tellingLines(text);
      const shared = [...lines].filter((line) => theirs.has(line)).length;
      return { original: others[index]!, shared, share: (2 * shared) / (lines.size + theirs.size) };
    });
    const [best, second] = shares.toSorted((a, b) => b.share - a.share);
    // Where two such files were there already, this is how the project writes them.
    if (!best || best.share < SHARE || best.shared < FEWEST_LINES || (second && second.share >= SHARE)) return [];
    return {
      kind: 'copy',
      identity: path,
      file: path,
      line: 1,
      message: `${path} is a near copy of ${best.original}.`,
      evidence: `${best.shared} of its ${lines.size} lines of code are there too.`,
    };
  });
}
