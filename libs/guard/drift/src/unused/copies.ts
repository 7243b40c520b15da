// Finds new source files and functions that are nearly the same as one which is still there.
import type { Observation } from '@oguard/model';
import { anyNameIn, baseName, folderOf, isInside } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { productionChanges, type Surroundings } from '../production.ts';
import { functionsIn } from './wiring.ts';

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
/** Short functions are often alike by chance. */
const FEWEST_LINES_OF_FUNCTION = 10;
const MOST_NEIGHBOURS = 12;
const ASKS_FOR_COPY = /\b(copy|duplicate|fork|vendor|clone) (of|the file|\S+\.\w+)/i;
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
  if (ASKS_FOR_COPY.test(surroundings.task)) return [];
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

interface Body {
  file: string;
  name: string;
  line: number;
  lines: Set<string>;
}

function bodiesIn(file: string, text = ''): Body[] {
  const all = text.split('\n');
  return functionsIn(file, text)
    .filter(({ line, lastLine }) => lastLine - line >= FEWEST_LINES_OF_FUNCTION)
    .map(({ name, line, lastLine }) => ({
      file,
      name,
      line,
      lines: tellingLines(withoutOwnNames(all.slice(line - 1, lastLine).join('\n'))),
    }));
}

/** Each is compared with the old functions of its own file, and of a few files beside it. */
export function copiedFunctions(diff: Diff, surroundings: Surroundings): Observation[] {
  if (ASKS_FOR_COPY.test(surroundings.task)) return [];
  const grown = productionChanges(diff, surroundings).filter(
    (change) => !ALIKE.test(change.path) && diff.addedLines(change).length >= FEWEST_LINES_OF_FUNCTION,
  );
  return grown.slice(0, MOST_NEW_FILES).flatMap((change) => {
    const { path } = change;
    const oldNames = new Set(functionsIn(oldPathOf(change), diff.before(oldPathOf(change))).map(({ name }) => name));
    const own = bodiesIn(path, diff.now(path));
    const added = own.filter(({ name, lines }) => !oldNames.has(name) && lines.size >= FEWEST_LINES_OF_FUNCTION);
    if (added.length === 0) return [];
    const isBeside = (file: string): boolean =>
      file !== path &&
      folderOf(file) === folderOf(path) &&
      file.endsWith(path.slice(path.lastIndexOf('.'))) &&
      !diff.analysis.graph.isTestSide(file);
    const beside = [...diff.baseline.files.keys()].filter(isBeside).slice(0, MOST_NEIGHBOURS);
    const old = [
      ...own.filter(({ name }) => oldNames.has(name)),
      ...diff.readAll(diff.tree, beside).flatMap((text, index) => bodiesIn(beside[index]!, text)),
    ];
    return added.flatMap(({ name, line, lines }): Observation | [] => {
      const alike = old
        .map((original) => ({ original, ...overlapOf(lines, original.lines) }))
        .filter(({ share }) => share >= SHARE)
        .toSorted((a, b) => b.share - a.share);
      // Where there are several already, this is how the project writes them.
      if (alike.length === 0 || alike.length > 2) return [];
      const { original, shared, size } = alike[0]!;
      return {
        kind: 'copy',
        identity: `${path} ${name}`,
        file: path,
        line,
        message: `${name} is a near copy of ${original.name}${original.file === path ? '' : ` in ${original.file}`}.`,
        evidence: `${shared} of its ${size} lines of code are there too.`,
      };
    });
  });
}
