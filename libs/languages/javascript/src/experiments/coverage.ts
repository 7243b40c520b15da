// Which test runs which probe, from the trials with nothing broken.
import type { TestName } from '@oguard/model';
import { getOrInsert } from '@oguard/util';
import type { ValueType } from '../breaks/variants.ts';
import { nameOf, type Claim, type Note } from './protocol.ts';
import { errorsOutsideTests, reportsOf, type TrialResult } from './trial.ts';

/** By probe: the types of the values that it saw. */
type Hits = Map<number, Set<ValueType>>;

export interface CoveredTest extends TestName {
  titles: string[];
  hits: Hits;
}

export interface CoveredFile {
  file: string;
  /** Those that passed. */
  tests: CoveredTest[];
  /** What it ran as it loaded, in shared hooks, and in tests that ran side by side. */
  outside: CoveredTest;
  /** It fails outside its tests even now, so such a failure says nothing about a break. */
  failsOutside: boolean;
  claims: Set<Claim>;
  /** How long its tests took, and how long the whole trial that it was in. */
  testsMs: number;
  trialMs: number;
}

export class Coverage {
  readonly files = new Map<string, CoveredFile>();
  /** What ran outside any test file, as in a global setup. */
  readonly elsewhere = new Set<number>();
  readonly programs = new Set<string>();
  /** Of a file that was cut short, it is known only that these ran. */
  readonly unfinished: CoveredTest[] = [];
  hasFailures = false;
  /** A second runner could meet the first on something that belongs to no single file. */
  private needsOneRunner = false;

  add(files: string[], result: TrialResult, trialMs: number): void {
    for (const each of result.notes) {
      if ('program' in each) this.programs.add(each.program);
      else if ('hit' in each && !files.includes(each.file)) this.elsewhere.add(each.hit);
    }
    for (const file of files) this.addFile(file, result, trialMs);
    this.addClaims(result.notes);
  }

  /** Broken code may make a claim that the tests do not make otherwise. */
  addClaims(notes: Note[]): void {
    for (const each of notes) {
      if (!('claim' in each)) continue;
      this.files.get(each.file)?.claims.add(each.claim);
      // A runner that keeps its process loads an addon only for the first file.
      this.needsOneRunner ||= each.file === '' || each.claim === 'native';
    }
  }

  /** Whether its trials may run beside others, its own included. */
  mayShare({ claims }: CoveredFile): boolean {
    return claims.size === 0 && !this.needsOneRunner;
  }

  /** The tests of a file that run a probe. */
  testsRunning({ tests, outside }: CoveredFile, id: number): CoveredTest[] {
    return [...tests, outside].filter(({ hits }) => hits.has(id));
  }

  filesRunning(id: number): CoveredFile[] {
    return [...this.files.values()].filter((file) => this.testsRunning(file, id).length > 0);
  }

  isSeen(id: number): boolean {
    return this.elsewhere.has(id) || this.unfinished.some(({ hits }) => hits.has(id)) || this.filesRunning(id).length > 0;
  }

  typesAt(id: number): Set<ValueType> {
    const tests = [...this.files.values()].flatMap((file) => this.testsRunning(file, id));
    return new Set(tests.flatMap(({ hits }) => [...hits.get(id)!]));
  }

  private addFile(file: string, result: TrialResult, trialMs: number): void {
    const reports = reportsOf(result, file);
    const reported = reports.flatMap(({ tests }) => tests);
    const failed = new Set(reported.filter(({ status }) => status === 'failed').map(({ path }) => nameOf(path)));
    const failsOutside = errorsOutsideTests(result, file).length > 0;
    this.hasFailures ||= failed.size > 0 || reports.some(({ errors }) => errors.length > 0);
    if (reports.length === 0) return this.addUnfinished(file, result.notes);

    const byName = new Map<string, CoveredTest>();
    for (const { path, status, line } of reported) {
      const name = nameOf(path);
      if (status === 'passed' && !failed.has(name) && !byName.has(name))
        byName.set(name, { file, name, line, titles: path, hits: new Map() });
    }
    const outside: CoveredTest = { file, name: '', titles: [], hits: new Map() };
    for (const each of result.notes) {
      if (each.file !== file || !('hit' in each) || failed.has(each.test)) continue;
      const types = getOrInsert((byName.get(each.test) ?? outside).hits, each.hit, () => new Set());
      if (each.type) types.add(each.type);
    }
    const testsMs = reports.reduce((sum, { durationMs = 0 }) => sum + durationMs, 0);
    this.files.set(file, { file, tests: [...byName.values()], outside, failsOutside, claims: new Set(), testsMs, trialMs });
  }

  private addUnfinished(file: string, notes: Note[]): void {
    const byName = new Map<string, CoveredTest>();
    for (const each of notes) {
      if (each.file !== file || !('hit' in each)) continue;
      getOrInsert(byName, each.test, () => ({ file, name: each.test, titles: [], hits: new Map() })).hits.set(
        each.hit,
        new Set(),
      );
    }
    this.unfinished.push(...byName.values());
  }
}
