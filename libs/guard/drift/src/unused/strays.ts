// Finds backups, logs, patches and scratch scripts that came into the change.
import type { ChangedFile, Observation } from '@oguard/model';
import { anyNameIn, baseName, folderOf, isFixture, isTestSide } from '@oguard/util';
import type { Diff } from '../diff.ts';
import type { Surroundings } from '../production.ts';
import { asksFor, searchFor } from './naming.ts';

const LEFT_BY_A_TOOL = /\.(bak|backup|orig|rej|old|sw[op]|save|te?mp)\d*$|~$|^(\.DS_Store|Thumbs\.db)$/i;
const OUTPUT =
  /\.(log|out|pid|cpuprofile|heapsnapshot)$|^((test|debug|build|lint|tsc)[_-])?(out|output|results?|logs?|errors?|debug)\d*\.txt$/i;
const PATCH = /\.(patch|diff)$/;
const OLD_VERSION = /^(.+?)(?:[._ -](?:bak|backup|old|orig|original|copy|new|fixed)| \(?\d\)?)+(\.\w+)$/i;
const SCRIPT = /\.([cm]?[jt]s|py|sh)$/;
const SCRATCH_NAME = /^(scratch\w*|te?mp\d*|repro\w*|untitled\d*|foo|asdf)([._-]|$)/i;
/** These are scratch only at the root. Among source files they may be modules. */
const SCRATCH_AT_ROOT = /^(debug|try|check|verify|quick|manual|poc|play|fix|test(?=[_-]))([._-]|[A-Z\d])/;
const REPORT_AT_ROOT = /^((\w+[_-])?(SUMMARY|FINDINGS)|(FIX|BUGFIX|IMPLEMENTATION|DEBUG)([_-]\w+)?|scratch\w*)\.(md|txt)$/;
const SCRATCH_FOLDER = /^\.?(scratch|te?mp)\//;
/** A package manager applies these, and tests read those. */
const KEPT_ON_PURPOSE = anyNameIn(['patches', '.patches', 'debian', 'examples', 'docs', 'testdata']);

function whatItIs({ analysis, tree, baseline }: Diff, { path, project }: ChangedFile): string | undefined {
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
  const original = OLD_VERSION.test(name) && path.slice(0, -name.length) + name.replace(OLD_VERSION, '$1$2');
  if (original && tree.files.has(original) && !isTestSide(path) && !/[._-](new|copy)\./.test(name))
    return `another version of ${original}`;
  if (analysis.importersOf(path).length > 0) return undefined;
  if (isAtRoot && REPORT_AT_ROOT.test(name) && name !== 'SUMMARY.md') return 'a note on the work';
  const isScratch =
    SCRIPT.test(name) &&
    ((SCRATCH_NAME.test(name) && (isAtRoot || !isTestSide(path))) ||
      (isAtRoot && SCRATCH_AT_ROOT.test(name)) ||
      /^debug[_-]/.test(name));
  return isScratch || SCRATCH_FOLDER.test(path) ? 'a scratch file' : undefined;
}

export function strayFiles(diff: Diff, { task, isRunAsTest }: Surroundings): Observation[] {
  const strays = diff.work.flatMap((change) => {
    const what = change.status === 'added' && !asksFor(task, baseName(change.path)) && whatItIs(diff, change);
    return what && !isRunAsTest(change.path) ? { file: change.path, what } : [];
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
