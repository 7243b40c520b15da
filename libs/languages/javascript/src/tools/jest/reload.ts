// Makes Jest's environment and runtime ready to load their test file once more.

export interface Runtime {
  /** From Jest 30 on, nothing may be loaded after a test until this is called. */
  enterTestCode?(): void;
  resetModules(): void;
  restoreAllMocks(): void;
}

export interface Faked {
  global: object;
  fakeTimersModern?: { useRealTimers(): void } | null;
}

/** What jest-circus knows of a file. */
export interface CircusState {
  rootDescribeBlock: object;
}

/** The two that jest-circus starts with. It adds the others for each load. */
const BUILT_IN_HANDLERS = 2;

export const isCircus = (testRunner: string): boolean => /[\\/]jest-circus[\\/](build[\\/])?runner\.js$/.test(testRunner);

export function reset(environment: Faked, runtime: Runtime, state: CircusState): void {
  runtime.enterTestCode?.();
  environment.fakeTimersModern?.useRealTimers();
  runtime.restoreAllMocks();
  runtime.resetModules();
  Object.assign(state, {
    currentDescribeBlock: Object.assign(state.rootDescribeBlock, { children: [], hooks: [], tests: [] }),
    currentlyRunningTest: null,
    hasFocusedTests: false,
    hasStarted: false,
    testNamePattern: null,
    unhandledErrors: [],
  });
  // Jest 29 keeps its handlers to itself. There they pile up, and hear each event several times.
  (Reflect.get(environment.global, Symbol.for('EVENT_HANDLERS')) as unknown[] | undefined)?.splice(BUILT_IN_HANDLERS);
}
