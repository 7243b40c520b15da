// Finds backups, logs, patches and scratch scripts that came into the change.
import type { ChangedFile, Observation } from '@oguard/model';
import { anyNameIn, baseName, folderOf, isFixture, isTestSide, isToolConfig } from '@oguard/util';
import type { Diff } from '../diff.ts';
import type { Surroundings } from '../production.ts';
import { asksFor, searchFor } from './naming.ts';

const LEFT_BY_A_TOOL =
  /\.(bak|backup|orig|rej|old|sw[op]|save|te?mp|new|prev|before|original|copy)\d*$|~$|^(\.DS_Store|Thumbs\.db)$/i;
const OUTPUT =
  /\.(log|out|pid|tap|cpuprofile|heapsnapshot|tsbuildinfo)$|^((test|debug|build|lint|tsc)[_-])?(out|output|results?|logs?|errors?|debug)\d*\.txt$/i;
/** These are output only at the root. Further down they may be data. */
const OUTPUT_AT_ROOT =
  /(^|[._-])(out|output|results?|report|dump|debug|te?mp|scratch|actual|before|after|trace|failures?)([._-].*|\d*\.)(?<=\.)(json|txt|xml|csv)$|\.tgz$/i;
/** Any other text file at the root is a note or a command's output. */
const USUAL_TEXT =
  /^(licen[sc]e|copying|notice|authors|contributors|change|history|readme|version|robots|llms|humans|security|runtime|cmakelists|third|patents)|requirements|constraints|words|dictionary|ignore|list/i;
const PATCH = /\.(patch|diff)$/;
const OLD_VERSION =
  /^(.+?)(?:[._ -](?:bak|backup|old|orig|original|copy|new|fixed|prev|previous|before|tmp|temp|wip)| \(?\d\)?)+(\.\w+)$/i;
const SCRIPT = /\.([cm]?[jt]s|py|sh)$/;
const SCRATCH_NAME = /^(scratch\w*|te?mp\d*|repro\w*|untitled\d*|foo|asdf|sandbox(?=\.[cm]?js$))([._-]|$)/i;
/** These are scratch only at the root. Among source files they may be modules. */
const SCRATCH_AT_ROOT =
  /^(debug|dbg|try|check|verify|quick|manual|poc|play|playground|probe|investigate|experiment|explore|spike|fix|test(?=[_-]))([._-]|[A-Z\d])/;
const REPORT_AT_ROOT = /^((\w+[_-])?(SUMMARY|FINDINGS)|(FIX|BUGFIX|IMPLEMENTATION|DEBUG)([_-]\w+)?|scratch\w*)\.(md|txt)$/;
const NOTE_AT_ROOT =
  /(^|[_.-])(notes?|plan|todos?|analysis|investigation|progress|findings|summary|scratch\w*|debug\w*|wip)([_-]\w+)?\.md$/i;
const LASTING_NOTE = /^(SUMMARY\.md|release)/i;
const SCRATCH_FOLDER = /^\.?(scratch\w*|te?mp|debug|repro)\/|^(coverage|\.nyc_output)\//;
const PRINTS = /\bconsole\.|\bstdout\b|\bprint\(/;
const IS_MEANT_TO_STAY = /^#!|\b(export|exports|process\.argv|sys\.argv|listen)\b/;
const HOLDS_TESTS = /\b(assert|expect|describe|it|test)\b[.\w]*[( ]/;
/** A package manager applies these, and tests read those. */
const KEPT_ON_PURPOSE = anyNameIn(['patches', '.patches', 'debian', 'examples', 'docs', 'testdata']);

function whatItIs(diff: Diff, { path, project }: ChangedFile): string | undefined {
  const { analysis, tree, baseline } = diff;
  const name = baseName(path);
  if (
    isFixture(path) ||
    KEPT_ON_PURPOSE.test(path) ||
    analysis.importersOf(path).some((file) => !analysis.graph.isTestSide(file))
  )
    return undefined;
  if (LEFT_BY_A_TOOL.test(name)) return 'a backup or a temporary file';
  const folder = folderOf(path);
  const isAtRoot = folder === '.' || folder === analysis.graph.projects.get(project)?.root;
  const ending = name.slice(name.lastIndexOf('.'));
  const isAmongItsKind = (): boolean =>
    [...baseline.files.keys()].some((file) => folderOf(file) === folder && file.endsWith(ending));
  if (OUTPUT.test(name) || PATCH.test(name))
    return (isTestSide(path) && !isAtRoot) || (!isAtRoot && isAmongItsKind())
      ? undefined
      : PATCH.test(name)
        ? 'a patch'
        : "a command's output";
  if (isAtRoot && OUTPUT_AT_ROOT.test(name) && !/config|schema/.test(name)) return "a command's output";
  const original = OLD_VERSION.test(name) && path.slice(0, -name.length) + name.replace(OLD_VERSION, '$1$2');
  if (original && tree.files.has(original) && !isTestSide(path) && !/[._-](new|copy)\./.test(name))
    return `another version of ${original}`;
  if (analysis.importersOf(path).length > 0) return undefined;
  const isNote = REPORT_AT_ROOT.test(name) || NOTE_AT_ROOT.test(name) || (ending === '.txt' && !USUAL_TEXT.test(name));
  if (isAtRoot && isNote && !LASTING_NOTE.test(name)) return 'a note on the work';
  // It calls the repository's code with fixed inputs, and prints what comes out.
  const triesOutCode = (text: string): boolean =>
    PRINTS.test(text) && /['"]\.\.?(\/|['"])/.test(text) && !IS_MEANT_TO_STAY.test(text);
  const isScratch =
    SCRIPT.test(name) &&
    ((SCRATCH_NAME.test(name) && (isAtRoot || !isTestSide(path) || triesOutCode(diff.now(path) ?? ''))) ||
      (isAtRoot && SCRATCH_AT_ROOT.test(name)) ||
      /^debug[_-]/.test(name) ||
      (isAtRoot &&
        !isToolConfig(path) &&
        !/^(index|main|app|server|cli|build|bench\w*|example\w*)\./.test(name) &&
        triesOutCode(diff.now(path) ?? '')));
  return isScratch || SCRATCH_FOLDER.test(path) ? 'a scratch file' : undefined;
}

export function strayFiles(diff: Diff, { task, isRunAsTest }: Surroundings): Observation[] {
  const strays = diff.work.flatMap((change) => {
    const what = change.status === 'added' && !asksFor(task, baseName(change.path)) && whatItIs(diff, change);
    // A runner may pick up a scratch script by its name or its place.
    const isTest = (): boolean => isRunAsTest(change.path) && HOLDS_TESTS.test(diff.now(change.path) ?? '');
    return what && !isTest() ? { file: change.path, what } : [];
  });
  const naming = searchFor(
    diff,
    strays.map(({ file }) => baseName(file)),
  );
  const isNamed = (file: string): boolean =>
    naming(baseName(file))?.some((other) => !strays.some((stray) => stray.file === other)) ?? true;
  return strays
    .filter(({ file }) => !isNamed(file))
    .map(({ file, what }) => ({
      kind: 'stray',
      identity: file,
      file,
      line: 1,
      message: `${file} looks like ${what}.`,
      evidence: 'It is new, and no other file names it.',
    }));
}
