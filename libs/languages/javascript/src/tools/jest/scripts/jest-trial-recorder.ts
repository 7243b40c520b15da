// Wraps the repository's own test runner, and tells the probes which test is running.
import { createRequire } from 'node:module';
import { probesHere } from '../../../experiments/probes.ts';

interface Declared {
  name: string;
  parent?: Declared;
  mode?: string;
  errors?: unknown[];
}

interface Environment {
  global: object;
  handleTestEvent?: (event: { name: string; test?: Declared }, state: unknown) => unknown;
}

type Runner = (...given: [unknown, { oguardWraps: string }, Environment, unknown, string]) => Promise<unknown>;

/** The outermost block is the file itself. */
const titlesOf = ({ name, parent }: Declared): string[] => (parent ? [...titlesOf(parent), name] : []);

const runTrial: Runner = async (...given) => {
  const [, { oguardWraps }, environment, , file] = given;
  const loaded = createRequire(oguardWraps)(oguardWraps) as Runner & { default?: Runner };
  const probes = probesHere();
  const own = environment.handleTestEvent?.bind(environment);
  const retries = (): unknown => Reflect.get(environment.global, Symbol.for('RETRY_TIMES'));
  let hasBailed = false;
  environment.handleTestEvent = (event, state) => {
    if (event.name === 'test_done' && event.test!.errors?.length && !retries())
      hasBailed ||= probes.bailsAfter(titlesOf(event.test!));
    if (event.name === 'test_start' && hasBailed) event.test!.mode = 'skip';
    if (event.name === 'test_start') probes.beginTest(titlesOf(event.test!));
    if (/^test_(done|skip|todo)$/.test(event.name)) probes.endTest(titlesOf(event.test!));
    return own?.(event, state);
  };
  probes.beginFile(file);
  try {
    return await (loaded.default ?? loaded)(...given);
  } finally {
    probes.endFile();
  }
};

export default runTrial;
