// Jest's usual test runner tells a test's environment of all that happens.
import type { Capture } from '../../execution/capture.ts';

interface Declared {
  name: string;
  mode?: string;
  concurrent?: boolean;
  children?: Declared[];
}

interface Event {
  name: string;
  test?: Declared;
  hook?: { type: string };
}

export interface Environment {
  global?: typeof globalThis;
  handleTestEvent?: (event: Event, state: { rootDescribeBlock: Declared }) => unknown;
}

const testsIn = ({ children = [] }: Declared, titles: string[] = []): { test: Declared; titles: string[] }[] =>
  children.flatMap((test) => (test.children ? testsIn(test, [...titles, test.name]) : { test, titles: [...titles, test.name] }));

/** Leaves out the tests that the capture does not want, and tells it of the others. The returned list gains those which finish. */
export function followEvents(environment: Environment, file: string, capture: Capture): number[] {
  const ids = new Map<Declared | undefined, number>();
  const finished: number[] = [];
  const begin = (root: Declared): void => {
    const tests = testsIn(root);
    const declared = tests.map(({ test, titles }) => ({ titles, isConcurrent: test.concurrent === true }));
    const chosen = capture.choose(file, declared);
    tests.forEach(({ test }, id) => {
      ids.set(test, id);
      if (chosen && !chosen.has(id)) test.mode = 'skip';
    });
  };
  const own = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = (event, state) => {
    const [{ name, hook, test }, id] = [event, ids.get(event.test)];
    if (name === 'run_start') begin(state.rootDescribeBlock);
    if (name === 'hook_start' && hook?.type.endsWith('All')) capture.timeline?.beginHooks();
    if (name === 'test_start' && id !== undefined && !/^(skip|todo)$/.test(test!.mode ?? '')) capture.timeline?.beginTest(id);
    if (name === 'test_done' && id !== undefined) finished.push(id);
    return own?.(event, state);
  };
  return finished;
}
