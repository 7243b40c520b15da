// Suites beyond the main one: which of them the contract turns on, and what is missed without the rest.
import { posix } from 'node:path';
import { testedOnlyBy, type Analysis } from '@oguard/impact';
import type { Command, Contract, OtherSuite, Project, SideSuite, Suite } from '@oguard/model';
import { isCode, isInside, isNamedAsTest, isTestSide, matcher, unique, wordsOf } from '@oguard/util';
import type { PlanInput } from '../input.ts';
import { concernedProjects } from '../left-out.ts';
import { checksNamedBy, titleLike, type BoundTests } from './references.ts';
import { suitesOf } from './suites.ts';

export interface OtherSuites {
  /** Those that hold a criterion's test. Their tests are chosen like any others. */
  turnedOn: Suite[];
  all: SideSuite[];
}

/** `main` are the suites that run unasked, and `bound` the files that may hold the contract's tests. */
export async function sortOtherSuites(input: PlanInput, main: Suite[], bound: BoundTests): Promise<OtherSuites> {
  const { analysis, contract, change } = input;
  const boundFiles = [...bound.reasons.keys()];
  const concerned = concernedProjects(analysis);
  const projects = analysis.model.projects.filter(
    ({ name, root, otherSuites }) => otherSuites && (concerned.has(name) || boundFiles.some((path) => isInside(path, root))),
  );
  const found: OtherSuites = { turnedOn: [], all: [] };
  if (projects.length === 0) return found;

  const run = new Set(main.flatMap(({ tests }) => tests));
  const changes = analysis.changes.filter(({ role, cosmetic }) => role !== 'guard' && role !== 'prose' && !cosmetic);
  // Asking a runner starts it, so that is done only for a test which bears on the change and which nothing runs.
  const changed = changes.map(({ path }) => path);
  // An end-to-end test that came with the change imports none of it.
  const hasEndToEnd = projects.some(({ otherSuites }) =>
    otherSuites!.some(({ commands }) => commands.some((each) => each.endToEnd)),
  );
  const written = hasEndToEnd ? changed.filter(isNamedAsTest) : [];
  const strays = unique([...analysis.dependantsOf(changed), ...written, ...boundFiles]).filter(
    (path) =>
      isCode(path) &&
      (isTestSide(path) || boundFiles.includes(path) || /(^|\/)(integration|cypress)\//.test(path)) &&
      !run.has(path) &&
      change.subject.files.has(path),
  );
  const named = [...checksNamedBy(contract).keys()].flatMap((name) =>
    Object.hasOwn(analysis.model.named, name) ? analysis.model.named[name]! : [],
  );

  for (const project of projects) {
    const own = strays.filter((path) => isInside(path, project.root));
    const { suites } =
      own.length > 0
        ? await suitesOf(
            input,
            project.otherSuites!.flatMap(({ commands }) => commands),
          )
        : { suites: [] };
    const isExact = main.every(({ command, tests }) => command.project !== project.name || tests.length > 0);
    const unclaimed = own.filter((path) => !suites.some(({ tests }) => tests.includes(path)));
    const claimed = new Set<string>();
    const runWhole = main.flatMap(({ command, tests }) => (tests.length === 0 ? pathsNamedBy(command) : []));
    for (const other of project.otherSuites!) {
      const parts = suites.filter(({ command }) => other.commands.some(({ id }) => id === command.id));
      const listed = parts.flatMap(({ tests }) => tests.filter((path) => own.includes(path)));
      const wholes = parts.filter(({ tests }) => tests.length === 0);
      const isOnlyWhole = isExact && suites.filter(({ tests }) => tests.length === 0).length === 1;
      const guessed = wholes.flatMap(({ command }) => likelyTests(other, command, unclaimed, isOnlyWhole, runWhole));
      const tests = unique([...listed, ...guessed]).filter((path) => !claimed.has(path));
      for (const path of tests) claimed.add(path);

      const runsWhole = named.some((command) => callsSuite(command, other, project));
      const holdsBoundTest = [...bound.referenced.values()]
        .map((files) => files.filter((path) => bound.reasons.has(path)))
        .some((files) => files.length > 0 && files.every((path) => tests.includes(path)));
      if (holdsBoundTest) found.turnedOn.push(...parts.flatMap((part) => turnOn(part, run, runsWhole)));
      found.all.push({
        id: other.id,
        name: other.name,
        project: project.name,
        root: project.root,
        check: analysis.model.named[other.name]?.project === project.name ? other.name : other.id,
        isOn: runsWhole || holdsBoundTest,
        isRead: listed.length > 0,
        tests,
        ...testedOnlyBy(analysis, changes, tests, isExact ? run : undefined),
        titled: titledIn(
          contract,
          analysis,
          tests.filter((path) => bound.reasons.has(path)),
        ),
      });
    }
  }
  return found;
}

function turnOn(suite: Suite, run: ReadonlySet<string>, runsWhole: boolean): Suite[] {
  if (suite.tests.length === 0) return runsWhole ? [] : [{ ...suite, command: { ...suite.command, when: 'final' } }];
  const tests = suite.tests.filter((path) => !run.has(path));
  return tests.length > 0 ? [{ ...suite, tests }] : [];
}

const pathsNamedBy = ({ line, cwd }: Command): string[] =>
  line
    .split(/[\s='"]+/)
    .filter((word, index) => index > 0 && /^[\w.*]/.test(word) && !/^(test|run|\.)$/.test(word))
    .map((word) => posix.join(cwd, word));

/**
 * For a runner that cannot be asked: the files that its command names, or else those that are named like the suite.
 * `runWhole` are the paths that a main suite names too, so that they are not this one's alone.
 */
function likelyTests(
  { name }: OtherSuite,
  command: Command,
  files: string[],
  isOnlyWhole: boolean,
  runWhole: string[],
): string[] {
  const { cwd } = command;
  const isNamedHere = matcher(pathsNamedBy(command).filter((path) => !runWhole.includes(path)));
  const isInMainGlob = matcher(runWhole.filter((path) => path.includes('*')));
  const byCommand = files.filter((path) => isNamedHere(path) && !isInMainGlob(path));
  const marks = wordsOf(name).filter((word) => !/^tests?$/.test(word));
  const byName = files.filter((path) => wordsOf(posix.relative(cwd, path)).some((word) => marks.includes(word)));
  const found = unique([...byCommand, ...byName]);
  return found.length === 0 && isOnlyWhole ? files.filter(isNamedAsTest) : found;
}

/** Whether a named check runs a suite: as its script, through a package manager, or by the same words. */
export function callsSuite(command: Command, { id, name, commands }: OtherSuite, project: Project): boolean {
  if (command.id === id) return true;
  const lines = [command.line, command.expanded ?? ''];
  const isHere = command.cwd === project.root;
  if (isHere && commands.every(({ line, origin }) => origin === command.origin || lines.some((each) => each.includes(line))))
    return true;
  const words = lines.flatMap((line) => line.split(/[\s='"()]+/));
  const spreads = words.some((word) => /^(-r|--recursive|-ws|--workspaces|run-many|affected|turbo|lerna|foreach)$/.test(word));
  const aims = words.some((word) => word === project.name || posix.join(command.cwd, word) === project.root);
  return words.includes(`${project.name}:${name}`) || (words.includes(name) && (isHere || spreads || aims));
}

function titledIn(contract: Contract, analysis: Analysis, files: string[]): SideSuite['titled'] {
  const texts = analysis.read(files);
  return contract.acceptance.flatMap(({ id, statement }) =>
    files.flatMap((file, index) => {
      const title = titleLike(texts[index]!, statement);
      return title === undefined ? [] : [{ criterion: id, file, title }];
    }),
  );
}
