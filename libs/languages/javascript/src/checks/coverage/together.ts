// Where test files share a process, one can leave behind what makes another fail. No run of chosen files shows that.
import type { CheckContext, Suite } from '@oguard/model';
import { isCode, isInside, isTestSide, unique } from '@oguard/util';
import { runnerOf } from '../../tools/table.ts';

/** Code that changes something for the whole process. */
const GLOBAL =
  /\b(mock\.module|(jest|vi)\.(do)?[mM]ock|spyOn|stub(Env|Global)|setSystemTime|useFakeTimers|chdir|expect\.extend|Object\.(assign|defineProperty))\(|\b(globalThis|global|window|document|env|prototype|Date|Math|console)\b( as \w+\))?[\w.[\]'"]*\s*[?|]*=[^=>]|\bdelete (process|global)/;
/** A module's variable that may hold state: anything but a constant with a function or a plain value. */
const STATEFUL =
  /^(export )?(let |var |default (new |[{[])|const [^=]+=\s*(?![\s'"`\d]|true|false|require\(|async|function|\(|<|\w+ =>))|^\s+static [^(]*=|^(module\.)?exports[\w.]* = (new |\[)/m;

export function mayDisturbEachOther(suite: Suite, { tree, radius }: CheckContext, read: (paths: string[]) => string[]): boolean {
  const { command, tests } = suite;
  if (!runnerOf(command)?.checksTogether || !suite.sharesModules || tests.length < 2) return false;
  const all = new Set(tests);
  const changed = radius.changes.map(({ path }) => path);
  const testsOf = (paths: string[]): string[] =>
    unique([...paths, ...radius.dependantsOf(paths)]).filter((path) => all.has(path));
  // No import shows which tests a config, a preload or a fixture bears on.
  const preloads = new Set(suite.setup.flatMap(({ files }) => files));
  const isWide =
    radius.changes.some(({ role }) => role === 'unplaced' || role === 'lockfile') ||
    [...changed, ...radius.dependantsOf(changed)].some((path) => preloads.has(path));
  const isGone = radius.changes.some(
    ({ path, status }) => status === 'deleted' && isTestSide(path) && isInside(path, command.cwd),
  );
  const reaching = isWide || isGone ? tests : testsOf(changed);
  if (reaching.length === 0) return false;

  const code = (paths: string[]): string[] => unique(paths).filter((path) => isCode(path) && tree.files.has(path));
  const helpers = [...tree.files.keys()].filter((path) => isInside(path, command.cwd) && isTestSide(path) && !preloads.has(path));
  if (read(code([...changed, ...tests, ...helpers])).some((text) => GLOBAL.test(text))) return true;
  const loaded = code(radius.footprintOfFiles(command.project, reaching).files).filter((path) => !all.has(path));
  return read(loaded).some((text, index) => STATEFUL.test(text) && testsOf([loaded[index]!]).length > 1);
}
