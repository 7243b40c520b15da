// Records files that share a process. A module loads once, so what ran as it did counts for every later file too.
import { Capture, Stint } from '../../../execution/capture.ts';
import type { Follower } from './types.ts';

interface Recorded {
  loading: Stint;
  tests: Stint;
  finished: number[];
}

export class Recorder implements Follower {
  private readonly capture = new Capture();
  /** Setup files, root hooks and global fixtures. */
  private readonly shared = new Stint();
  private readonly files = new Map<string, Recorded>();
  private current: Recorded | undefined;

  constructor() {
    this.capture.start(globalThis, this.shared);
  }

  loading(file: string | undefined): void {
    this.capture.switchTo(file === undefined ? this.shared : this.of(file).loading, file !== undefined);
  }

  choose(file: string, tests: string[][]): ReadonlySet<number> | undefined {
    const declared = tests.map((titles) => ({ titles, isConcurrent: false }));
    return this.capture.choose(file, declared, this.of(file).tests);
  }

  enter(file: string | undefined): void {
    this.current = file === undefined ? undefined : this.of(file);
    this.capture.switchTo(this.current?.tests ?? this.shared);
  }

  beginSharedHook(): void {
    this.capture.timeline?.beginHooks();
  }

  beginTest(id: number): void {
    this.capture.timeline?.beginTest(id);
  }

  endTest(id: number): boolean {
    this.current?.finished.push(id);
    return false;
  }

  end(asked: string[]): void {
    // This collects the last of what ran. A worker goes on to its next file.
    this.capture.switchTo(new Stint());
    this.capture.switchTo(this.shared);
    // All files load before any test runs.
    const all = [...this.files];
    const loadings = all.flatMap(([file, { loading }]) => (this.capture.loadsOthers(loading, file) ? loading : []));
    const earlier: Stint[] = [];
    all.forEach(([file, { loading, tests, finished }], place) => {
      const others = [this.shared, loading, ...loadings.filter((each) => each !== loading), ...earlier];
      if (asked.includes(file))
        this.capture.save({ file, pipeline: '', finished, turn: { process: process.pid, place } }, tests, others);
      if (this.capture.loadsOthers(tests, file)) earlier.push(tests);
    });
  }

  private of(file: string): Recorded {
    if (!this.files.has(file)) this.files.set(file, { loading: new Stint(), tests: new Stint(), finished: [] });
    return this.files.get(file)!;
  }
}
