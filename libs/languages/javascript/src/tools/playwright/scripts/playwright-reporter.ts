import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, memoize } from '@oguard/util';
import { note } from '../../../checks/tests/journal.ts';
import { listsOf, type PlaywrightConfig } from '../config.ts';
import { importersOf } from '../importers.ts';
import { supportersOf } from '../projects.ts';
import { errorOf, resultOfFile, type PlaywrightError, type PlaywrightReport, type ProjectTest } from '../results.ts';

interface Suite {
  type: string;
  title: string;
  parent?: Suite;
  location?: { file: string };
  allTests(): Test[];
}

interface Test extends Pick<ProjectTest, 'expectedStatus' | 'results'> {
  title: string;
  parent: Suite;
  retries: number;
  location: { file: string; line: number };
}

// Read now, as a config may replace the environment.
const { OGUARD_REPORT: out, OGUARD_ROOT: root, OGUARD_HOME: home, OGUARD_FILES: chosen = '[]' } = process.env;

const suitesAround = ({ parent }: { parent?: Suite }): Suite[] => (parent ? [...suitesAround(parent), parent] : []);

/** A test's own location is that of the call, which may lie in a helper. */
const fileOf = (test: Test): string =>
  suitesAround(test).find(({ type }) => type === 'file')?.location?.file ?? test.location.file;

function described(test: Test): ProjectTest {
  const { title, location, expectedStatus, results } = test;
  const titles = (wanted: string): string[] =>
    suitesAround(test).flatMap((suite) => (suite.type === wanted && suite.title) || []);
  const file = fileOf(test);
  const line = location.file === file ? location.line : undefined;
  return { file, project: titles('project')[0] ?? '', path: [...titles('describe'), title], line, expectedStatus, results };
}

export default class Reporter {
  private readonly errors: PlaywrightError[] = [];
  private readonly children: ChildProcess[] = [];
  private readonly finished = new Set<Test>();
  private config: PlaywrightConfig | undefined;
  private byFile = new Map<string, [Test, ...Test[]]>();

  constructor() {
    // Nothing else tells whether Playwright started its web server, or found one running.
    subscribe('child_process', (message) => this.children.push((message as { process: ChildProcess }).process));
  }

  printsToStdio(): boolean {
    return false;
  }

  onBegin(config: PlaywrightConfig, suite: Suite): void {
    this.config = config;
    this.byFile = groupBy(suite.allTests(), fileOf);
  }

  onError(error: PlaywrightError): void {
    this.errors.push(error);
  }

  onTestBegin(test: Test): void {
    note({ started: fileOf(test) });
  }

  onTestEnd(test: Test, { status, retry }: { status: string; retry: number }): void {
    if (status === test.expectedStatus || retry >= test.retries) this.finished.add(test);
    const own = this.byFile.get(fileOf(test));
    if (!own?.every((each) => this.finished.has(each))) return note();
    const { report, lacks } = this.resultOf(own, []);
    note(lacks || report.errors.length > 0 || this.servesOtherCode() ? { paused: report.file } : { ended: report });
  }

  onEnd(): void {
    const all = [...this.byFile.values()].flat().map(described);
    const results = Array.from(this.byFile.values(), (own) => this.resultOf(own, all));
    const hasLoaded = all.length > 0 || this.errors.length === 0;
    const byFile = groupBy(this.errors, (error) => (hasLoaded ? '' : specIn(error)));
    const unloaded = [...byFile].flatMap(([file, errors]) =>
      file ? failingWith(file).map((each) => ({ file: each, tests: [], errors: errors.map(errorOf) })) : [],
    );
    const report: PlaywrightReport = {
      files: [...results.map((each) => each.report), ...unloaded],
      errors: byFile.get('')?.map(errorOf) ?? [],
      hasLoaded,
      lacking: results.flatMap(({ report: { file }, lacks }) => (lacks ? { file, message: lacks } : [])),
      servesOtherCode: all.length > 0 && this.servesOtherCode(),
    };
    writeFileSync(out!, JSON.stringify(report));
  }

  private resultOf(own: [Test, ...Test[]], all: ProjectTest[]): ReturnType<typeof resultOfFile> {
    const { projects, failOnFlakyTests } = this.config!;
    return resultOfFile(own.map(described) as [ProjectTest, ...ProjectTest[]], all, {
      supportersOf: memoize((name: string) => supportersOf(name, projects)),
      failsIfFlaky: failOnFlakyTests === true || process.argv.includes('--fail-on-flaky-tests'),
    });
  }

  private servesOtherCode(): boolean {
    const wasStarted = (command: string): boolean =>
      this.children.some(({ spawnargs }) => spawnargs?.join(' ').includes(command));
    const isReused = listsOf(this.config!).webServers.some((each) => each.reuseExistingServer && !wasStarted(each.command ?? ''));
    return root !== home && isReused;
  }
}

/** The chosen test files that cannot load because this file does not, or else the file itself. */
function failingWith(file: string): string[] {
  const importers = importersOf(
    file,
    (JSON.parse(chosen) as string[]).map((path) => join(root!, path)),
  );
  return importers.length > 0 ? importers : [file];
}

/** The file that was being loaded is the outermost one that the error names. It is empty where none is named. */
function specIn({ stack = '', message = '', location }: PlaywrightError): string {
  const text = `${location?.file ?? ''}\n${stack || message}`;
  const paths = text
    .split(root!)
    .slice(1)
    .map((rest) => /^[^\n:)']*?\.[cm]?[jt]sx?\b(?![./])/.exec(rest)?.[0]);
  const last = paths.findLast((path) => path !== undefined && !path.includes('node_modules'));
  return last === undefined ? '' : root + last;
}
