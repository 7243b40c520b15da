// The code that no test looks at, and the tests that no command runs.
import { posix } from 'node:path';
import type { BlindSpot, Command, Project } from '@oguard/model';
import { languageOfFile } from '@oguard/registry';
import {
  baseName,
  groupBy,
  isCode,
  isFixture,
  isInside,
  isNamedAsTest,
  isTestSide,
  isToolConfig,
  listed,
  unique,
} from '@oguard/util';
import { furtherSuitesOf, watchingTestsOf } from './suites-left-out.ts';
import { inPolicy, inProjects, isSample, scopeOf, spot, type Attempt, type Overview } from './overview.ts';

const NO_PRODUCT =
  /^(scripts?|tools?|docs?|website|bin|public|static|vendor)\/|(^|\/)\.[^/]|\.d\.[cm]?ts$|(^|\/)(gulp|grunt)file\./i;
const IN_TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__)\//;
/** These look for test files, and do nothing without one. Any other command may test in its own way. */
const SEARCHES = /^(ava|jasmine|jest|karma|mocha|ng|react-scripts|tap|tape|uvu|vitest|vue-cli-service)$/;
const NAME_THE_COMMAND = ` Or, if a command of your own runs tests here, ${inPolicy('checks: { test: { command: COMMAND } }')}.`;

const isTestFile = (path: string): boolean =>
  (isNamedAsTest(path) || (languageOfFile(path)?.tests.named.test(path) ?? false)) && !isFixture(path) && !isSample(path);

/** A project's files that are neither tests nor tooling. At the top of a workspace, loose files are tooling too. */
export function productCodeOf(project: Project, overview: Overview): string[] {
  if (/^(docs?|website|tools?|scripts?)(\/|$)/.test(project.root)) return [];
  const holdsOthers = overview.projects.some((other) => other !== project && isInside(other.root, project.root));
  return overview.filesOf(project).filter((path) => {
    const inner = posix.relative(project.root, path);
    const language = languageOfFile(path);
    const isLoose = holdsOthers && !inner.includes('/') && !project.manifest?.entries.includes(path);
    const isTooling = isToolConfig(path) || NO_PRODUCT.test(inner) || isSample(inner) || inner === language?.files.buildScript;
    return (isCode(path) || language !== undefined) && !isTestSide(path) && !isTooling && !isLoose;
  });
}

/** What the test commands are known to run. */
class Runs {
  private readonly lists = new Map<Command, string[]>();
  private readonly listed: Set<string>;

  constructor(
    private readonly overview: Overview,
    attempts: Attempt[],
  ) {
    const files = new Set(overview.model.projects.flatMap(overview.filesOf));
    for (const { command, trial } of attempts) {
      const tests = overview.model.listed?.[command.id] ?? (trial.outcome === 'starts' ? trial.tests : undefined);
      // Tests that are compiled first cannot be matched to their sources.
      const isCompiled = tests?.length === 0 ? command.needs.length > 0 : tests?.every((path) => !files.has(path));
      if (tests && !isCompiled) this.lists.set(command, tests);
    }
    this.listed = new Set([...this.lists.values()].flat());
  }

  /** The test commands of a project and those around it, with the suites that the policy turns on. */
  commandsFor(project: Project): Command[] {
    return scopeOf(project, this.overview).flatMap((each) => [
      ...each.commands.filter(({ kind }) => kind === 'test'),
      ...(each.otherSuites ?? []).filter((suite) => this.overview.isOn(suite, each)).flatMap(({ commands }) => commands),
    ]);
  }

  /** Those that cannot say which files they run. */
  private unlisted(project: Project): Command[] {
    return this.commandsFor(project).filter((command) => !this.lists.has(command));
  }

  isTested(project: Project): boolean {
    const files = this.overview.filesOf(project);
    const unlisted = this.unlisted(project);
    const hasTestFiles = files.some(
      (path) => isTestFile(path) || (isCode(path) && IN_TEST_FOLDER.test(path) && !isFixture(path)),
    );
    const hasOwnWay = ({ project: owner, tool, launcher }: Command): boolean =>
      owner === project.name && tool === 'other' && !SEARCHES.test(baseName(launcher[0] ?? ''));
    const isProvided = unlisted.some(({ provided, project: owner }) => provided && owner === project.name);
    if (unlisted.some(hasOwnWay) || isProvided || (hasTestFiles && unlisted.length > 0)) return true;
    return files.some((path) => this.listed.has(path) && this.holdsTests(path, files));
  }

  /** Where tests stand in the code, the runner lists a target whether it has any or not. */
  private holdsTests(path: string, neighbours: string[]): boolean {
    const language = languageOfFile(path);
    const sign = language?.tests.inline?.sign;
    return (
      !sign || this.overview.read(neighbours.filter((each) => languageOfFile(each) === language)).some((text) => sign.test(text))
    );
  }

  /** The files that are plainly tests, and that no command can run. */
  straysOf(project: Project): string[] {
    const mayRunMore = scopeOf(project, this.overview).some(hasIdleSuite);
    if (mayRunMore || this.unlisted(project).length > 0) return [];
    const hasAdapter = this.commandsFor(project).some(({ provided }) => provided);
    // Another language's runner has its own idea of a test file, and its adapter follows that.
    const isPlain = (path: string): boolean => (isCode(path) ? /\.(test|spec)\.\w+$/.test(path) : !hasAdapter);
    return this.overview
      .filesOf(project)
      .filter(
        (path) => isTestFile(path) && isPlain(path) && !this.listed.has(path) && !/(^|\/)(templates?|\.[^/]+)\//.test(path),
      );
  }
}

export function testSpots(overview: Overview, attempts: Attempt[]): BlindSpot[] {
  const runs = new Runs(overview, attempts);
  const tested = new Set(overview.projects.filter((project) => runs.isTested(project)));
  const strays = overview.projects
    .map((project) => ({ project, files: runs.straysOf(project) }))
    .filter(({ files }) => files.length > 0);
  const untested = overview.projects.filter(
    (project) =>
      !tested.has(project) &&
      !strays.some((each) => each.project === project) &&
      !hasIdleSuite(project) &&
      !scopeOf(project, overview).some((outer) => tested.has(outer) && overview.imports(outer, project)),
  );

  const remedies = untested.flatMap((project) => {
    const code = productCodeOf(project, overview);
    if (code.length === 0) return [];
    const inJavaScript = runs.commandsFor(project).length > 0 ? 'a test file' : 'a test file, and a `test` script that runs it';
    return { name: project.name, first: code.some(isCode) ? inJavaScript : languageOfFile(code[0]!)!.tests.first };
  });
  // That entry replaces every test command that was found, so it is offered only where there is none.
  const otherwise = overview.projects.some(({ commands }) => commands.some(({ kind }) => kind === 'test'))
    ? ''
    : NAME_THE_COMMAND;
  const hasNone = tested.size === 0 && strays.length === 0 && !overview.projects.some(hasIdleSuite);
  const hasNoCommand = overview.alwaysRun.length === 0 && overview.projects.every(({ commands }) => commands.length === 0);
  const spots = Array.from(
    groupBy(strays, ({ project }) => remedyForStrays(runs.commandsFor(project), otherwise)),
    ([remedy, same]) =>
      spot(
        'tests-not-run',
        `No test command runs ${listed(same.flatMap(({ files }) => files))}.`,
        remedy,
        same.map(({ project }) => project.name),
      ),
  );
  if (remedies.length > 0) {
    const names = remedies.map(({ name }) => name);
    const message = hasNone
      ? 'This repository has no tests, so nothing checks what its code does.'
      : `There are no tests${inProjects(names, overview)}, so a change there may go unverified.`;
    spots.push(spot('no-tests', message, `Add ${unique(remedies.map(({ first }) => first)).join(', or ')}.${otherwise}`, names));
  } else if (hasNone && hasNoCommand) {
    spots.push(spot('no-tests', 'The guard has found no tests, and no other command to run.', `Add tests.${otherwise}`));
  }
  return spots;
}

const remedyForStrays = (commands: Command[], otherwise: string): string =>
  commands.length > 0 ? "If those are tests, add them to the runner's config." : `Add a \`test\` script.${otherwise}`;

/** Its tests are there, and left out. */
const hasIdleSuite = (project: Project): boolean => furtherSuitesOf(project).length + watchingTestsOf(project).length > 0;
