// The ways in which a test's result may depend on a function that its record shows as never entered.
import { posix } from 'node:path';
import { memoize } from '@oguard/util';
import type { Captured } from './capture.ts';
import { overlaps, placeFinder } from './spans.ts';

const READS_STACK =
  /\.stack\b(?!\s*=[^=])|\[['"]stack['"]\]|[{,]\s*stack\s*[,}]|\b(prepareStackTrace|getCallSites?|getLineNumber)\b/g;
const NAMES_LINE = /\.[cm]?[jt]sx?\\?:\d/;
/** The observer takes what these read for the runner's own loading of modules. */
const NAMES_COMPILER =
  /['"](typescript|tsx|ts-node|esbuild|vite|vite-node|vitest\/node|rollup|rolldown|babel-jest|ts-jest|@(babel|swc)\/[\w-]+)(\/[\w/.-]+)?['"]/;
const IMPORTS = /(?:\bfrom|\bimport\(?|\brequire\()\s*(['"][^'"\n]+['"])/g;
/** Such a fixture is set up in the first test that wants it, and a worker's is taken down after the record is made. */
const SHARED_FIXTURE = /\bscope:\s*['"](file|worker)['"]/;
/** It is set up before the record begins, and no import leads to what it runs. */
const OWN_ENVIRONMENT = /@(jest|vitest)-environment\s+(?!(jest-environment-)?(node|jsdom|happy-dom|edge-runtime)(?![\w/.-]))\S/;
/** To the observer, that only asks whether a file is there. */
const MEASURES_FILE = /\b[lf]?stat(Sync)?\s*\(/;

export class Doubts {
  private readonly stackReadsIn = memoize((path: string): number[] => {
    const placeOf = placeFinder(this.textOf(path));
    return Array.from(this.textOf(path).matchAll(READS_STACK), ({ index }) => placeOf(index));
  });

  readonly usesCompiler = memoize((path: string): boolean =>
    Array.from(this.textOf(path).matchAll(IMPORTS)).some((match) => NAMES_COMPILER.test(match[1]!)),
  );

  constructor(private readonly textOf: (path: string) => string) {}

  hasSharedFixture(testCode: string[]): boolean {
    return testCode.some((path) => SHARED_FIXTURE.test(this.textOf(path)));
  }

  /** `spans` are what ran of the source files that could be traced. */
  about(captures: [Captured, ...Captured[]], testCode: string[], spans: Record<string, string>): string | undefined {
    const [{ test }] = captures;
    const scripts = captures.flatMap((capture) => capture.scripts);
    if (captures.some(({ startsOthers }) => startsOthers)) return 'it starts a process or a thread';
    if (scripts.some(({ path, showsText }) => showsText && !testCode.includes(path))) return "it uses a function's text";
    if (this.hasSharedFixture(testCode)) return 'it has a fixture that outlives its tests';
    if (scripts.some(({ path }) => this.usesCompiler(path))) return 'it uses a compiler, which may read any file';
    if (OWN_ENVIRONMENT.test(this.textOf(test))) return 'it names an environment of its own';
    if (testCode.some((path) => MEASURES_FILE.test(this.textOf(path)))) return "it may depend on a file's size";

    // An edit moves the lines of the functions below it.
    const readsStack = (path: string): boolean =>
      this.stackReadsIn(path).some((place) => spans[path] === undefined || overlaps(spans[path], place, place));
    const snapshots = posix.join(posix.dirname(test), '__snapshots__', `${posix.basename(test)}.snap`);
    const namesLine = [...testCode, snapshots].some((path) => NAMES_LINE.test(this.textOf(path)));
    return namesLine || scripts.some(({ path }) => readsStack(path)) ? 'it may depend on line numbers' : undefined;
  }
}
