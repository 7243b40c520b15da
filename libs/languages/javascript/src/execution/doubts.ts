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
/** Packages that give the places in a stack trace. */
const NAMES_STACK_READER =
  /^['"](callsites?|caller-callsite|clean-stack|error-stack-parser[\w-]*|stack-(trace|utils)|stacktrace[\w-]*|pino-caller|youch[\w-]*|@sentry\/[\w-]+)['"/]/;
/** The inspector gives any script's text. And what V8 has told another reader of its coverage, it does not tell again. */
const NAMES_INSPECTOR = /^['"](node:)?inspector['"/]/;
const TAKES_COVERAGE = /\b(take|stop)Coverage\s*\(/;

export class Doubts {
  private readonly stackReadsIn = memoize((path: string): number[] => {
    const placeOf = placeFinder(this.textOf(path));
    return Array.from(this.textOf(path).matchAll(READS_STACK), ({ index }) => placeOf(index));
  });

  /** The specifiers, in their quotes. */
  private readonly importsIn = memoize((path: string): string[] =>
    Array.from(this.textOf(path).matchAll(IMPORTS), (match) => match[1]!),
  );

  readonly usesCompiler = memoize((path: string): boolean => this.imports(path, NAMES_COMPILER));

  private readonly usesInspector = memoize(
    (path: string): boolean => this.imports(path, NAMES_INSPECTOR) || TAKES_COVERAGE.test(this.textOf(path)),
  );

  private readonly usesStackReader = memoize((path: string): boolean => this.imports(path, NAMES_STACK_READER));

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
    if (scripts.some(({ path }) => this.usesInspector(path))) return "it uses V8's inspector";

    // An edit moves the lines of the functions below it.
    const readsStack = (path: string): boolean =>
      this.usesStackReader(path) ||
      this.stackReadsIn(path).some((place) => spans[path] === undefined || overlaps(spans[path], place, place));
    const snapshots = posix.join(posix.dirname(test), '__snapshots__', `${posix.basename(test)}.snap`);
    const namesLine = [...testCode, snapshots].some((path) => NAMES_LINE.test(this.textOf(path)));
    return namesLine || scripts.some(({ path }) => readsStack(path)) ? 'it may depend on line numbers' : undefined;
  }

  private imports(path: string, specifier: RegExp): boolean {
    return this.importsIn(path).some((each) => specifier.test(each));
  }
}
