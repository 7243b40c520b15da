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

const DECLARED = /\b(?:const|let(?: mut)?|var|function|def|fn) ([\w$]+)/g;
const PARAMETERS = /\b(?:function|def|fn)\b[\w$ ]*\(([^()]*)\)|\(([^()]*)\)(?::[^=\n]{1,80})? =>/g;
const STRING_OR_NAME = /'[^'\n]*'|"[^"\n]*"|(?<![\w$]|[^.]\.)[\w$]+/g;

/** The text with one word for all its own variables, parameters and functions, so that renaming them hides no copy. */
function withoutOwnNames(text = ''): string {
  const parameters = [...text.matchAll(PARAMETERS)].flatMap(([, ofFunction, ofArrow]) => (ofFunction ?? ofArrow!).split(','));
  const own = new Set([
    ...Array.from(text.matchAll(DECLARED), ([, name]) => name),
    ...parameters.map((each) => /[\w$]+/.exec(each)?.[0]),
  ]);
  return text.replace(STRING_OR_NAME, (word) => (own.has(word) ? 'own' : word));
}

function overlapOf(ours: Set<string>, theirs: Set<string>): { shared: number; size: number; share: number } {
  const shared = [...ours].filter((line) => theirs.has(line)).length;
  return { shared, size: ours.size, share: (2 * shared) / (ours.size + theirs.size) };
}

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
    const nameless = tellingLines(withoutOwnNames(diff.now(path)));
    const shares = diff.readAll(diff.tree, others).map((text, index) => {
      const theirs = tellingLines(text);
      const exact = overlapOf(lines, theirs);
      const mayBeRenamed =
        exact.share < SHARE && nameless.size >= FEWEST_LINES && Math.abs(theirs.size - lines.size) <= lines.size / 2;
      return { original: others[index]!, ...(mayBeRenamed ? overlapOf(nameless, tellingLines(withoutOwnNames(text))) : exact) };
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
      evidence: `${best.shared} of its ${best.size} lines of code are there too.`,
    };
  });
}
