// Finds what each test of some suites can reach.
import type { Suite } from '@oguard/model';
import { isBuiltByUnit, languageNamed } from '@oguard/registry';
import { getOrInsert, languageOf, memoize } from '@oguard/util';
import type { Analysis } from './analysis.ts';
import { howItDrives } from './end-to-end.ts';
import { snapshotsOf, testOfSnapshot } from './imports/graph.ts';
import type { Reach, Walker } from './imports/reach.ts';
import { unitReach } from './units.ts';

export interface Candidate {
  suite: Suite;
  file: string | undefined;
  project: string;
  reach: Reach;
  /** Its runner's config and setup files. */
  shared: string[];
  /** For an end-to-end test: why it may see any code. */
  drives?: string | undefined;
  /** Set when `reach` is that of `shared` alone, as the test's own imports lead to nothing that is sought. */
  inFull?(): Candidate;
}

/** What could get a test selected, besides imports that do more than lead to files. */
interface Sought {
  paths: string[];
  /** An import of a package could too. */
  notesForeign: boolean;
}

/** With `sought`, only the tests that may lead there are followed. The work then grows with the change, and not with the suite. */
export function* candidatesOf(analysis: Analysis, suites: Suite[], sought?: Sought): Generator<Candidate> {
  const claimed = new Map<string, string>();
  const soughtPaths = new Set(sought?.paths.flatMap((path) => [path, testOfSnapshot(path)]));
  const apartBy = memoize((walker: Walker) => sought && walker.apartFrom([...soughtPaths], sought.notesForeign));
  // A file that both a package and the root would run belongs to the package.
  for (const suite of suites.toSorted((a, b) => rootOf(analysis, b).length - rootOf(analysis, a).length)) {
    const walker = analysis.walker(suite);
    const { project, provided } = suite.command;
    if (suite.tests.length === 0) {
      const reach = walker.from([...analysis.filesUnder(project), ...suite.configFiles]);
      yield { suite, file: undefined, project, shared: suite.configFiles, reach, drives: howItDrives(analysis, suite, reach) };
    }
    const sharedReach = new Map<string, Reach>();
    for (const file of suite.tests) {
      if ((claimed.get(file) ?? project) !== project) continue;
      claimed.set(file, project);
      const shared = [...suite.configFiles, ...setupFilesOf(suite, file)];
      const owner = analysis.ownerOf(file);
      const inFull = (): Candidate => ({
        suite,
        file,
        project: owner,
        shared,
        reach: reachOf(analysis, walker, suite, file, shared),
      });
      if (suite.command.endToEnd) {
        const candidate = inFull();
        yield { ...candidate, drives: howItDrives(analysis, suite, candidate.reach) };
      } else if (provided || !apartBy(walker)?.(file)) yield inFull();
      else {
        const reach = getOrInsert(sharedReach, shared.join('\0'), () => walker.from(shared));
        yield { suite, file, project: owner, shared, reach, inFull };
      }
    }
    walker.save();
  }
}

function reachOf(analysis: Analysis, walker: Walker, suite: Suite, file: string, shared: string[]): Reach {
  const { command } = suite;
  if (seesUnit(suite)) return unitReach(analysis, command, file, suite.tests);
  // pytest also runs documents and notebooks, whose imports are not read.
  const guessed = command.provided && !languageOf(file) ? analysis.filesUnder(command.project).filter(languageOf) : [];
  return walker.from([file, ...snapshotsOf(file), ...shared, ...guessed]);
}

const asSets = new WeakMap<string[], ReadonlySet<string>>();

function holds(tests: string[], file: string): boolean {
  if (!asSets.has(tests)) asSets.set(tests, new Set(tests));
  return asSets.get(tests)!.has(file);
}

export const setupFilesOf = (suite: Suite, file: string): string[] =>
  suite.setup.filter(({ tests }) => !tests || holds(tests, file)).flatMap(({ files }) => files);

export const seesUnit = ({ command: { provided } }: Suite): boolean =>
  provided !== undefined && isBuiltByUnit(languageNamed(provided.language));

const rootOf = (analysis: Analysis, suite: Suite): string =>
  analysis.graph.projects.get(suite.command.project)!.root.replace(/^\.$/, '');
