// Stands in for Jest's runner, and keeps its config, its file map and its transformed modules for all the trials of an
// experiment. Each file still gets a new environment and new modules.
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { TestReport } from '../../../checks/tests/report.ts';
import { probesHere } from '../../../experiments/probes.ts';
import { patternFor, type Trial } from '../../../experiments/protocol.ts';
import { serveTrials } from '../../../experiments/serve.ts';
import { fileOfResult, type FileResult } from '../results.ts';

interface Config {
  testRunner: string;
  globalSetup?: string;
  transform: [pattern: string, path: string, options: object][];
}

interface Test {
  path: string;
  context: { config: Config };
}

interface JestRunner {
  on(event: string, listener: (given: [Test, never]) => void): unknown;
  runTests(tests: Test[], watcher: unknown, options: { serial: boolean }): Promise<void>;
}

type RunnerClass = new (globalConfig: object, context: object) => JestRunner;

/** More files than this are worth the start of Jest's workers. */
const MOST_IN_BAND = 6;

function withProbes(config: Config): Config {
  // The change's own check has seen the types. Probes must not fail a test for theirs.
  const transform = config.transform.map(([pattern, path, options]): Config['transform'][0] => [
    pattern,
    path,
    /ts-jest|jest-preset-angular/.test(path) ? { ...options, diagnostics: false } : options,
  ]);
  const testRunner = fileURLToPath(new URL('jest-trial-recorder.mjs', import.meta.url));
  return { ...config, transform, testRunner, oguardWraps: config.testRunner } as Config;
}

export default class TrialsRunner {
  readonly supportsEventEmitters = true;

  constructor(
    private readonly globalConfig: { testNamePattern?: string; globalSetup?: string },
    private readonly context: object,
  ) {}

  on(): () => void {
    return () => {};
  }

  runTests(given: Test[], watcher: unknown, { serial }: { serial: boolean }): Promise<never> {
    const contexts = new Map(given.map(({ context }) => [context, { ...context, config: withProbes(context.config) }]));
    const tests = given.map((test) => ({ ...test, context: contexts.get(test.context)! }));
    const { default: Runner } = createRequire(given[0]!.context.config.testRunner)('jest-runner') as { default: RunnerClass };
    const configs = [this.globalConfig, ...given.map(({ context }) => context.config)];
    if (configs.some(({ globalSetup }) => globalSetup)) probesHere().claim('setup');
    return serveTrials(async (trial) => {
      const testNamePattern = trial.only ? patternFor(trial.only) : this.globalConfig.testNamePattern;
      const runner = new Runner({ ...this.globalConfig, testNamePattern }, this.context);
      const report: TestReport = { files: [], errors: [] };
      const chosen = tests.filter(({ path }) => trial.files.includes(path));
      const isInBand = serial || chosen.length <= MOST_IN_BAND;
      listen(runner, report, isInBand ? trial : undefined);
      await runner.runTests(chosen, watcher, { serial: isInBand });
      return report;
    });
  }
}

/** In band, a file begins before `setupFiles` run, which the recorder is too late for. */
function listen(runner: JestRunner, report: TestReport, inBand: Trial | undefined): void {
  runner.on('test-file-start', ([{ path }]) => inBand && probesHere().beginFile(path));
  runner.on('test-file-success', ([, result]: [Test, FileResult]) => report.files.push(fileOfResult(result)));
  runner.on('test-file-failure', ([{ path }, error]: [Test, Error]) => {
    report.files.push({ file: path, tests: [], errors: [{ message: error.message }] });
  });
}
