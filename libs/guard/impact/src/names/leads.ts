// Says of each test that imports a change whether a name that it uses leads there.
import type { ExecutionRecord, Suite, TestParts } from '@oguard/model';
import { baseName, getOrInsert, memoize, unique } from '@oguard/util';
import type { Analysis } from '../analysis.ts';
import type { Reach, Walker } from '../imports/reach.ts';
import { partsRunning, type PartsReached } from '../test-parts.ts';
import { setupFilesOf } from '../test-reach.ts';
import { ChangedNames, type Versions } from './changed-names.ts';
import { isData } from './graph.ts';
import { Readers } from './readers.ts';
import { describeChain, labelOf } from './wording.ts';

export interface ImportingTest {
  suite: Suite;
  file: string;
  /** The changed files that it imports. */
  covers: string[];
}

export type Lead =
  | { reason: string; /** The names between the test and the change. */ steps: number }
  | { /** The files that it loads all the same, of those that changed or take a changed value as they load. */ loads: string[] };

/** Code that runs on import is further than any of a test's own names. */
const BY_LOADING = 10;

/** Such a test is compiled, not run, so its types are what it uses. */
export const isTypeTest = (file: string): boolean => /[.-](test|spec)-d\.[cm]?tsx?$/.test(baseName(file));

export class Leads {
  private readonly walkerOf: (suite: Suite) => Walker;
  private readonly views = new Map<Walker, ChangedNames>();
  private readonly readers = new Map<ChangedNames, Readers>();
  private readonly evaluatingIn = memoize((names: ChangedNames) => names.evaluatingChange());
  private readonly reaches = new Map<ImportingTest, Reach>();
  private readonly configured = new Map<Suite, ReadonlyMap<string, number>>();

  /** `tests` are all that may be asked about. */
  constructor(
    analysis: Pick<Analysis, 'walker'>,
    private readonly versions: Versions,
    private readonly tests: ImportingTest[],
  ) {
    this.walkerOf = memoize((suite: Suite) => analysis.walker(suite));
  }

  /** Names say nothing of a change to a test's own side or to what its runner's config loads, nor of what another test file left behind. */
  canFollow({ suite, file, covers }: ImportingTest): boolean {
    if (suite.command.provided || suite.sharesModules || covers.length === 0) return false;
    const configured = getOrInsert(this.configured, suite, () => this.walkerOf(suite).from(suite.configFiles).files);
    const roots = rootsOf({ suite, file });
    return covers.every((path) => {
      const change = this.versions.changes.find((each) => each.path === path);
      if (change?.role !== 'source' || configured.has(path) || roots.includes(path)) return false;
      // Names do not follow types, so they can leave out a type test only if no type changed.
      return !isTypeTest(file) || !change.declarations;
    });
  }

  of(test: ImportingTest): Lead {
    const { suite, file, covers } = test;
    if (isTypeTest(file)) return { loads: [] };
    const names = this.namesFor(suite);
    const { chain, reached } = names.walk(rootsOf(test), this.reachOf(test).foreign !== undefined);
    if (!chain) {
      const paths = unique([...covers, ...this.evaluatingFor(test)]);
      return { loads: paths.filter((path) => isData(path) || reached.has(names.graph.file(path).loading)) };
    }
    const steps = chain.filter(({ part, path }) => !part.alias && path !== file).length;
    return { reason: describeChain(chain, file, covers), steps: steps + (names.graph.isLoading(chain[0]!) ? BY_LOADING : 0) };
  }

  /** The files among a test's imports that take a changed value as they load. */
  evaluatingFor(test: ImportingTest): string[] {
    return this.evaluatingIn(this.namesFor(test.suite)).filter((path) => this.reachOf(test).files.has(path));
  }

  /** Whether a file may now load under one runner's config and not under another's. */
  dependsOnConfig(path: string, { suite }: ImportingTest): boolean {
    const changed = [...this.namesFor(suite).changedIn(path)];
    return changed.some(({ part }) => part.needsHost || part.onImport !== undefined || part.alias?.from !== undefined);
  }

  /** The declarations that changed in the files that a test imports. */
  changedFor({ suite, covers }: ImportingTest): string[] {
    const changed = covers.flatMap((path) => [...this.namesFor(suite).changedIn(path)]);
    return unique(changed.map(labelOf));
  }

  /** Whether a recorded run of the test entered code that changed, or that reads a value which did. */
  mayHaveRead(test: ImportingTest, record: ExecutionRecord): boolean {
    return this.readersEntered(test, record)?.length !== 0;
  }

  /** The parts of that run which did. */
  partsReading(test: ImportingTest, record: ExecutionRecord, parts: TestParts): PartsReached | undefined {
    const entered = this.readersEntered(test, record);
    return entered && { parts: partsRunning(parts, entered), bodies: [] };
  }

  private readersEntered(test: ImportingTest, record: ExecutionRecord): ReturnType<Readers['enteredBy']> {
    const names = this.namesFor(test.suite);
    const readers = getOrInsert(this.readers, names, () => new Readers(names, this.versions));
    return readers.enteredBy(record, this.reachOf(test).files);
  }

  private reachOf(test: ImportingTest): Reach {
    return getOrInsert(this.reaches, test, () => this.walkerOf(test.suite).from(rootsOf(test)));
  }

  private namesFor(suite: Suite): ChangedNames {
    const walker = this.walkerOf(suite);
    return getOrInsert(this.views, walker, () => {
      const sharing = this.tests.filter((test) => this.walkerOf(test.suite) === walker);
      return new ChangedNames(this.versions, walker, unique(sharing.flatMap(rootsOf)));
    });
  }
}

const rootsOf = ({ suite, file }: Pick<ImportingTest, 'suite' | 'file'>): string[] => [file, ...setupFilesOf(suite, file)];
