// V8's account of which functions ran.
import { Session, type Debugger, type Profiler } from 'node:inspector';
import { performance } from 'node:perf_hooks';

/** Tests that waited this long are worth counting calls for, and those that computed this long are not. */
const WAITED_MS = 10;
const COMPUTED_MS = 500;

// Taken now, as a test may replace it.
const { eventLoopUtilization } = performance;

/**
 * Counting calls keeps V8 from optimising. Without that it reports each function once, and a new start takes five times
 * as long as a report. So calls are counted only among tests that mostly wait.
 */
export class Coverage {
  private readonly session = new Session();
  private countsCalls = false;
  private testsWait = false;
  private loop = eventLoopUtilization();

  constructor() {
    this.session.connect();
    this.ask('Profiler.enable');
    this.start();
  }

  /** What ran since the start, less what has been reported. */
  take(): Profiler.ScriptCoverage[] {
    return (this.ask('Profiler.takePreciseCoverage') as Profiler.TakePreciseCoverageReturnType).result;
  }

  /** What came before says nothing of how the tests spend their time. */
  beginTests(): void {
    this.loop = eventLoopUtilization();
  }

  /** Call it after `take`, so that a function which runs again is reported again. Files that only load gain nothing by optimising. */
  renew(isLoading = false): void {
    const { idle, active } = eventLoopUtilization(this.loop);
    const counted = this.countsCalls;
    this.testsWait = !isLoading && active < COMPUTED_MS && (this.testsWait || idle >= WAITED_MS);
    this.countsCalls = isLoading || this.testsWait;
    if (!counted || !this.countsCalls) {
      // A start with no stop before it may reset nothing.
      this.ask('Profiler.stopPreciseCoverage');
      this.start();
    }
    this.beginTests();
  }

  /** The debugger is slow to start, so only the first process that meets a script should ask. */
  sourceOf(scriptId: string): string {
    this.ask('Debugger.enable');
    return (this.ask('Debugger.getScriptSource', { scriptId }) as Debugger.GetScriptSourceReturnType).scriptSource;
  }

  stop(): void {
    this.session.disconnect();
  }

  private start(): void {
    this.ask('Profiler.startPreciseCoverage', { callCount: this.countsCalls, detailed: false });
  }

  /** A session in the same thread answers before `post` returns. */
  private ask(method: string, parameters: object = {}): unknown {
    let answer: object | undefined;
    this.session.post(method, parameters, (_error, result) => (answer = result));
    if (!answer) throw new Error(`${method} failed`);
    return answer;
  }
}
