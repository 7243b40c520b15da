// Finds the shortcuts that a change adds to production code.
import type { ShortcutSite, ShortcutSites } from '@oguard/common';
import { javaScriptShortcutSites } from '@oguard/javascript';
import type { ChangedFile, Shortcut, ShortcutKind } from '@oguard/model';
import { languageOfFile, otherShortcutSites } from '@oguard/registry';
import { clip, folderOf, isCode, isTestSide, isTypeScript, memoize } from '@oguard/util';
import { netOfMoves, numbered, oldPathOf, type Diff } from '../diff.ts';
import { productionChanges, type Surroundings } from '../production.ts';
import { isAskedFor } from './asked.ts';
import { isOwnOutput } from './programs.ts';
import { Comments } from './reasons.ts';
import { holds, passagesAbout, testsOfConstant, testsOfParameter, testsOfSpecialCase, type Passage } from './test-literals.ts';

const KINDS: Record<ShortcutSite['form'], ShortcutKind> = {
  'not-implemented': 'stub',
  placeholder: 'stub',
  'constant-function': 'stub',
  'never-filled': 'stub',
  unfinished: 'stub',
  'ignores-parameter': 'stub',
  'special-case': 'special-case',
  'test-environment': 'test-environment',
  'swallowed-error': 'swallowed-error',
  cast: 'cast',
  output: 'debug-output',
};

const MESSAGES: Record<ShortcutSite['form'], string> = {
  'not-implemented': 'only says that it is not implemented',
  placeholder: 'gives a fixed result, and a comment says that it is unfinished',
  'constant-function': 'ignores what its test passes, and does no work',
  'never-filled': 'returns a result that its loop never fills',
  unfinished: 'does only a part of its job, as a comment says',
  'ignores-parameter': 'never reads the last argument that its test passes',
  'special-case': "has a special case for a test's own input",
  'test-environment': 'behaves differently under test',
  'swallowed-error': 'swallows every error',
  cast: 'has a cast that silences the compiler',
  output: 'has debug output',
};

/** Where a file has one of these already, another follows its habit. */
const HABITS = new Set<ShortcutSite['form']>(['not-implemented', 'test-environment', 'swallowed-error', 'cast', 'output']);

const LINE_SIGN =
  /catch|except|\bany\b|\b(if|then|on|finally|switch)\b|allSettled|Sync\(|\blog\(|for now|real|simplif|[A-Z]{4}|match\(|indexOf|console\.|print|debug|dbg|pdb|breakpoint|\bas\b|<any>|==|case|equals|includes|replace|['"]: |\[['"]|\.(test|has)\(|std(out|err)|With\(|env|argv|typeof|global|cfg!|junit|return|=>|throw|raise|reject|todo|fixme|implement|stub|\b(function|def|fn|pass)\b|^\s*[\w"[]+\S*\s*$/i;

function sitesIn(path: string, text: string | undefined, isWanted: (line: number, endLine: number) => boolean): ShortcutSites {
  if (text === undefined) return { sites: [], comments: [] };
  return (isCode(path) ? javaScriptShortcutSites : otherShortcutSites)(path, text, isWanted);
}

interface Candidate {
  file: string;
  site: ShortcutSite;
  tests?: Passage[];
}

function candidatesIn(diff: Diff, change: ChangedFile, { testSide, task }: Surroundings): Candidate[] {
  const { path: file } = change;
  const added = diff.addedLines(change);
  if (!added.some(({ text }) => LINE_SIGN.test(text))) return [];
  const holdsAdded = (from: number, to: number): boolean => added.some(({ line }) => from <= line && line <= to);
  const text = diff.now(file)!;
  const lines = text.split('\n');
  const { sites, comments: all } = sitesIn(file, text, holdsAdded);
  const comments = new Comments(all, lines);
  const before = diff.before(oldPathOf(change)) ?? '';
  const newComments = new Comments(
    all.filter(({ line, endLine }) => holdsAdded(line, endLine)),
    lines,
  );
  // A comment that was there before a literal gives no reason for it.
  const isExplained = (site: ShortcutSite): boolean =>
    (site.form === 'special-case' && site.inputs.some((input) => !holds(before, input)) ? newComments : comments).explain(site);
  const wasNeverFilled = ({ within }: ShortcutSite): boolean =>
    sitesIn(file, before, () => true).sites.some((old) => old.form === 'never-filled' && old.within?.name === within?.name);
  const passages = memoize((path: string) => passagesAbout(diff, path, testSide));
  const outputs = sites.filter(({ form }) => form === 'output').length;

  return sites.flatMap((site): Candidate | [] => {
    const { declaration, within } = site;
    if (!holdsAdded(site.line, site.endLine) || isAskedFor(task, site) || comments.suppress(site)) return [];
    if (site.form === 'placeholder') return comments.admit(site) ? { file, site } : [];
    if (site.form === 'unfinished') return newComments.admitPart(site) ? { file, site } : [];
    // A function or a constant that was so before is not this change's doing.
    if (site.form === 'never-filled' && wasNeverFilled(site)) return [];
    if (declaration && !holdsAdded(declaration.line, declaration.endLine)) return [];
    if (isExplained(site)) return [];
    if (site.form === 'output' && isOwnOutput(diff, file, site, outputs)) return [];
    if (site.form === 'swallowed-error' && (site.isExpected || promisesNotToThrow(within?.name))) return [];
    if (site.form === 'ignores-parameter') {
      const tests = before.includes(within!.name) ? [] : testsOfParameter(site, () => passages(file), task);
      return tests.length > 0 ? { file, site, tests } : [];
    }
    if (site.form !== 'constant-function' && site.form !== 'special-case') return { file, site };
    const isIn = (place: typeof declaration, line: number): boolean =>
      place !== undefined && place.line <= line && line <= place.endLine;
    const rest = codeWithout(
      file,
      lines.filter((_, index) => !isIn(site, index + 1) && !isIn(declaration, index + 1)).join('\n'),
    );
    const tests =
      site.form === 'special-case'
        ? testsOfSpecialCase(site, () => passages(file), `${task}\n${rest}`, before)
        : testsOfConstant(site, () => passages(file), task);
    return tests.length > 0 ? { file, site, tests } : [];
  });
}

/** Leaves out the tests that stand in the file itself. */
const codeWithout = (path: string, text: string): string => languageOfFile(path)?.tests.inline?.split(path, text).code ?? text;

const promisesNotToThrow = (name = ''): boolean =>
  /^_?(try|safe|maybe|is|has|can|supports?|exists?|detect|probe)([A-Z_]|$)|(Safe(ly)?|Quietly|Silently|Exists|Or[A-Z]\w+|If[A-Z]\w+|_or_\w+)$/.test(
    name,
  );

/** A form that honest code has too is no habit of the plain one. */
const isMild = (site: ShortcutSite): boolean =>
  (site.form === 'cast' && site.needsRun === true) ||
  (site.form === 'swallowed-error' && (site.isExpected || site.hasStandIn === true));

const isHabitFor = (old: ShortcutSite, site: ShortcutSite): boolean => old.form === site.form && (isMild(site) || !isMild(old));

/** A new file has no habits of its own, so it takes those of its folder. */
function areCastsUsual(diff: Diff, folder: string): boolean {
  const files = [...diff.baseline.files.keys()].filter(
    (path) => folderOf(path) === folder && isTypeScript(path) && !isTestSide(path),
  );
  const casting = diff.readAll(diff.baseline, files).filter((text) => /\bas (any|never|unknown as)\b/.test(text!));
  return casting.length >= Math.max(2, files.length / 3);
}

export function addedShortcuts(diff: Diff, surroundings: Surroundings): Shortcut[] {
  const found = productionChanges(diff, surroundings).flatMap((change) => candidatesIn(diff, change, surroundings));
  if (found.length === 0) return [];

  const old = diff.work
    .filter(({ path, role, status }) => role === 'source' && status !== 'added' && (isCode(path) || languageOfFile(path)))
    .flatMap((change) =>
      sitesIn(oldPathOf(change), diff.before(oldPathOf(change)), () => true).sites.map((site) => ({ file: change.path, site })),
    );
  const isNewAmongCasts = memoize((file: string) => !diff.baseline.files.has(file) && areCastsUsual(diff, folderOf(file)));
  const followsHabit = ({ file, site }: Candidate): boolean =>
    (HABITS.has(site.form) && old.some((each) => each.file === file && isHabitFor(each.site, site))) ||
    (site.form === 'cast' && isNewAmongCasts(file));
  const textOf = ({ site }: Candidate): string =>
    `${site.form} ${KINDS[site.form] === 'stub' ? site.within?.name : ''} ${site.text.replace(/[\s;,'"]/g, '')}`;
  // The sites that are still where they were have not moved anywhere.
  const now = (file: string): Candidate[] => sitesIn(file, diff.now(file), () => true).sites.map((site) => ({ file, site }));
  const sources = new Set(old.filter((each) => found.some((one) => textOf(one) === textOf(each))).map(({ file }) => file));
  const isFound = ({ file, site }: Candidate): boolean =>
    found.some((each) => each.file === file && each.site.line === site.line);
  const kept = [...sources].flatMap(now).filter((each) => !isFound(each));
  const gone = netOfMoves(old, kept, (each) => `${each.file} ${textOf(each)}`);
  const added = netOfMoves<Candidate>(found, gone, textOf).filter((each) => !followsHabit(each));

  // One stub can show in several ways, and one line can hold several casts.
  const isRepeat = ({ file, site }: Candidate, index: number): boolean =>
    added
      .slice(0, index)
      .some(
        (other) =>
          other.file === file &&
          KINDS[other.site.form] === KINDS[site.form] &&
          site.form !== 'cast' &&
          other.site.line <= site.line &&
          site.line <= other.site.endLine,
      );
  return numbered(
    added.filter((each, index) => !isRepeat(each, index)),
    ({ file, site }) => `${file} ${KINDS[site.form]} ${site.within?.name ?? ''}`,
  ).map(({ identity, file, site, tests }) => ({
    kind: KINDS[site.form],
    identity,
    file,
    line: site.line,
    endLine: site.endLine,
    message: `${site.within?.name ?? file} ${MESSAGES[site.form]}.`,
    text: clip(site.text, 160),
    tests: tests?.map(({ file: test, line, endLine }) => ({ file: test, line, endLine })),
    hasNoBranch: site.form === 'special-case' ? site.hasNoBranch : undefined,
    needsRun: site.form === 'cast' ? site.needsRun : undefined,
    erase: site.form === 'cast' ? site.erase : undefined,
  }));
}
