// Wraps the repository's own test runner. It tells the probes which test is running, and loads the file again if it may stay.
import { createRequire } from 'node:module';
import type { FileReport } from '@oguard/model';
import { probesHere } from '../../../experiments/probes.ts';
import { patternFor, type Trial } from '../../../experiments/protocol.ts';
import { mayStay, Stay } from '../../../experiments/stay.ts';
import { isCircus, reset, type CircusState, type Faked, type Runtime } from '../reload.ts';
import { fileOfResult, type FileResult } from '../results.ts';

interface Declared {
  name: string;
  parent?: Declared;
  mode?: string;
  errors?: unknown[];
}

interface Environment extends Faked {
  handleTestEvent?: (event: { name: string; test?: Declared }, state: CircusState) => unknown;
}

interface GlobalConfig {
  testNamePattern?: string | undefined;
  /** The repository's own pattern, which a trial may have replaced. */
  oguardPattern?: string | undefined;
}

type Runner = (...given: [GlobalConfig, { oguardWraps: string }, Environment, Runtime, string]) => Promise<FileResult>;

// Taken now, as a test may mock it.
const { now } = Date;

/** The outermost block is the file itself. */
const titlesOf = ({ name, parent }: Declared): string[] => (parent ? [...titlesOf(parent), name] : []);

/** `onSetup` is called for each load, when Jest's own globals are in place. */
function followTests(environment: Environment, onSetup: (state: CircusState) => void): void {
  const probes = probesHere();
  const own = environment.handleTestEvent?.bind(environment);
  const retries = (): unknown => Reflect.get(environment.global, Symbol.for('RETRY_TIMES'));
  let hasBailed = false;
  let last: object | undefined;
  environment.handleTestEvent = (event, state) => {
    if (event === last) return undefined;
    last = event;
    if (event.name === 'setup') {
      hasBailed = false;
      onSetup(state);
    }
    if (event.name === 'test_done' && event.test!.errors?.length && !retries())
      hasBailed ||= probes.bailsAfter(titlesOf(event.test!));
    if (event.name === 'test_start' && hasBailed) event.test!.mode = 'skip';
    if (event.name === 'test_start') probes.beginTest(titlesOf(event.test!));
    if (/^test_(done|skip|todo)$/.test(event.name)) probes.endTest(titlesOf(event.test!));
    return own?.(event, state);
  };
}

const reportOf = (result: FileResult, start: number): FileReport => fileOfResult({ ...result, perfStats: { start, end: now() } });

const runTrial: Runner = async (...given) => {
  const [globalConfig, config, environment, runtime, file] = given;
  const loaded = createRequire(config.oguardWraps)(config.oguardWraps) as Runner & { default?: Runner };
  const run = loaded.default ?? loaded;
  const probes = probesHere();
  let stay: Stay | undefined;
  let circus: CircusState;
  followTests(environment, (state) => {
    circus = state;
    if (!stay && isCircus(config.oguardWraps) && mayStay(probes, environment.global)) stay = new Stay(probes, environment.global);
  });

  async function reload({ only }: Trial): Promise<FileReport> {
    const start = now();
    const testNamePattern = only ? patternFor(only) : globalConfig.oguardPattern;
    probes.beginFile(file);
    try {
      reset(environment, runtime, circus);
      return reportOf(await run({ ...globalConfig, testNamePattern }, config, environment, runtime, file), start);
    } catch (error) {
      return { file, tests: [], errors: [{ message: String((error as Error | undefined)?.message) }] };
    }
  }

  probes.beginFile(file);
  try {
    const start = now();
    const result = await run(...given);
    // Jest has yet to fail a file with no test.
    if (!stay || result.testResults.length === 0) return result;
    let trial = await stay.next({ files: [reportOf(result, start)], errors: [] });
    while (trial) trial = await stay.next({ files: [await reload(trial)], errors: [] });
    return result;
  } finally {
    probes.endFile();
  }
};

export default runTrial;
