// What a test command that runs whole does is written in files that no runner lists: a Makefile, a script, a `.mocharc`.
import { posix } from 'node:path';
import type { BaselineDefinition, Command, Suite } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { baseName, folderOf, isFixture, isInside, isNamedAsTest, unique } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { manifestField, placeOfCommand } from '../settings/commands.ts';
import { CONFIGURED_FILTER, likelyTests, TITLE_FILTER } from './dropped.ts';

/** Files that a tool finds without being told. */
const CONVENTIONAL = [
  /^(GNU)?[Mm]akefile$|\.mk$/,
  /^\.?[Jj]ustfile$/,
  /^Rakefile$/,
  /^(Task|Grunt|[Gg]ulp)file\./,
  /^\.(mocha|tap|c8|nyc|borp)(rc)?(\.|$)/,
  /^(mocha\.opts|jasmine\.\w+|bunfig\.toml|deno\.jsonc?)$/,
  /^(angular|project|turbo)\.json$/,
  /^(ava|karma|wdio|playwright|cypress|web-test-runner|jest|vitest)\.conf(ig)?\.\w+$/,
];
const MANIFEST_FIELDS = ['scripts', 'mocha', 'ava', 'tap', 'jest', 'c8', 'nyc'];
const MOST_FILES = 200;

const isConventional = (name: string): boolean => CONVENTIONAL.some((pattern) => pattern.test(name));

const wordsIn = (text: string): string[] => text.split(/[^\w@./-]+/).filter((word) => /[./]/.test(word));

const isNamedAsRunner = (path: string): boolean => /run|index|all/.test(baseName(path));

/** A test in any language, such as `add.test.sh`, `add.bats` or `test/add_test.rb`. */
const isNamedAsAnyTest = (path: string): boolean =>
  isNamedAsTest(path) ||
  /\.(test|spec)\.(sh|bash|zsh|fish|ps1|py|rb|pl|php|lua)$|\.(bats|t)$/.test(path) ||
  (/(^|\/)(tests?|specs?)\/(.+\/)?(test_[^/]+|[^/]+[_-](test|spec))\.(sh|bash|zsh|py|rb|pl|php|lua)$/.test(path) &&
    !/(^|[_-])(run|all|helpers?)[_.-]/.test(baseName(path)));

/** It may be a test, or what runs the tests. */
const isScriptAmongTests = (path: string): boolean => /(^|\/)(tests?|specs?)\/[^/]+\.(sh|bash|zsh|py|rb|pl|php|lua)$/.test(path);

const mayDefine = (path: string, cwd: string): boolean =>
  !isNamedAsAnyTest(path) && !path.endsWith('.md') && !/(^|\/)(src|lib|app)\//.test(posix.relative(cwd, path));

/** The files that the commands name, those that these name, and so on. Tests and the code that they load are none of them. */
function definingFiles(diff: Diff, commands: Command[], tests: Set<string>, conventional: string[]): Set<string> {
  const { cwd } = commands[0]!;
  const exists = (path: string): boolean => diff.tree.files.has(path) || diff.baseline.files.has(path);
  const defines = (path: string): boolean =>
    exists(path) &&
    baseName(path) !== 'package.json' &&
    mayDefine(path, cwd) &&
    ![...diff.analysis.dependantsOf([path])].some((user) => user !== path && tests.has(user));
  const namedIn = (text: string, folder: string): string[] =>
    unique(wordsIn(text).flatMap((word) => [posix.join(cwd, word), posix.join(folder, word)]))
      .flatMap((path) => [path, `${path}.js`])
      .filter(defines);
  const isNear = (path: string): boolean => isInside(cwd, folderOf(path)) || isInside(path, cwd);
  // A script may lie in the test folder, but what a script or a config names there is a test.
  const found = new Set([
    ...commands
      .flatMap(({ line, expanded }) => namedIn(expanded ?? line, cwd))
      .filter((path) => !tests.has(path) || isNamedAsRunner(path)),
    ...conventional.filter(isNear),
  ]);
  for (const path of found) {
    if (found.size > MOST_FILES) break;
    for (const text of [diff.before(path), diff.now(path)])
      for (const next of namedIn(text ?? '', folderOf(path))) if (!tests.has(next)) found.add(next);
  }
  return found;
}

/** Today's manifest with the baseline's scripts and runner settings, if those differ. */
function withOldFields(diff: Diff, path: string): string | undefined {
  const now = parseJson(diff.now(path)) as Record<string, unknown> | undefined;
  const old = Object.fromEntries(MANIFEST_FIELDS.map((field) => [field, manifestField(diff.before(path), field)]));
  const restored = JSON.stringify({ ...now, ...old });
  return now && restored !== JSON.stringify(now) ? restored : undefined;
}

/** The whole test commands whose definition changed along with something else. */
export function baselineDefinitions(diff: Diff, suites: Suite[], before: Suite[]): BaselineDefinition[] {
  const wholes = suites.filter(
    ({ command: { tool, cwd } }) => tool === 'other' && diff.work.some(({ path }) => mayDefine(path, cwd)),
  );
  if (wholes.length === 0 || diff.work.length < 2) return [];
  const paths = unique([...diff.tree.files.keys(), ...diff.baseline.files.keys()]);
  const conventional = paths.filter((path) => isConventional(baseName(path)));
  return wholes.flatMap(({ command }): BaselineDefinition[] => {
    const old = before.find((suite) => suite.command.id === command.id)?.command;
    const was = old && old.line !== command.line ? old : undefined;
    const own = [...diff.tree.files.keys()].filter((path) => isInside(path, command.cwd) && !isFixture(path));
    const tests = unique([...likelyTests(command, diff.tree), ...own.filter(isNamedAsAnyTest)]);
    const defining = definingFiles(diff, [command, ...(was ? [was] : [])], new Set(tests), conventional);
    const manifests = diff.work.flatMap(({ path, status }): [string, string][] => {
      const isOurs = baseName(path) === 'package.json' && status === 'modified' && isInside(path, command.cwd);
      const text = isOurs ? withOldFields(diff, path) : undefined;
      return text === undefined ? [] : [[path, text]];
    });
    const files = diff.work.filter(
      (change) => !change.cosmetic && (defining.has(change.path) || defining.has(oldPathOf(change))),
    );
    const changes = [...files, ...diff.work.filter(({ path }) => manifests.some(([manifest]) => manifest === path))];
    if (changes.length === 0) return [];
    const filtersIn = (text = ''): string[] => [...(text.match(TITLE_FILTER) ?? []), ...(text.match(CONFIGURED_FILTER) ?? [])];
    return [
      {
        command: command.id,
        was: was && { line: was.line, expanded: was.expanded, cwd: was.cwd, env: was.env },
        files: unique(files.flatMap((change) => [change.path, oldPathOf(change)])),
        manifests,
        tests: unique([...tests, ...own.filter(isScriptAmongTests)]).filter((path) => !defining.has(path)),
        addsFilter: changes.some((change) =>
          filtersIn(diff.now(change.path)).some((filter) => !filtersIn(diff.before(oldPathOf(change))).includes(filter)),
        ),
        ...(files[0] ? { file: files[0].path, line: files[0].line } : placeOfCommand(diff, command, changes)),
      },
    ];
  });
}
