// Turns what Mocha says of tests and hooks into a report for each file.
import { inspect } from 'node:util';
import type { FileReport, ReportedError } from '@oguard/model';
import type { TestReport } from '../../../checks/tests/report.ts';
import type { LoadedFile } from './loading.ts';
import type { Runnable, Suite, Test } from './types.ts';

type Thrown = Partial<Error> & { actual?: unknown; expected?: unknown };

/** A failure of a hook, or outside any test. */
interface Upset {
  file: string | undefined;
  error: ReportedError;
  /** The suite whose remaining tests it keeps from running. */
  stops: Suite | undefined;
  /** It is reported with a test. */
  isTold: boolean;
}

const LONGEST_STACK = 6000;
const LONGEST_VALUE = 600;
/** Chai cuts a long value short in its message. */
const CUT_SHORT = /…|\b(Object|Array) ?\(/;

export function errorOf(thrown: unknown): ReportedError {
  if (typeof thrown !== 'object' || thrown === null) return { message: String(thrown) };
  const { name = 'Error', message = inspect(thrown), stack, actual, expected } = thrown as Thrown;
  const shown = (value: unknown): string => (typeof value === 'string' ? value : inspect(value)).slice(0, LONGEST_VALUE);
  const hidesValues = expected !== undefined && CUT_SHORT.test(message);
  return {
    message: `${name}: ${message}${hidesValues ? `\nExpected: ${shown(expected)}\nReceived: ${shown(actual)}` : ''}`,
    // A long message must not push the frames out.
    stack: typeof stack === 'string' ? stack.replace(message, '').slice(0, LONGEST_STACK) : undefined,
  };
}

export const firstTryOf = (test: Test): Test => test.retriedTest() ?? test;

const isWithin = (inner: Suite | undefined, suite: Suite | undefined): boolean =>
  inner !== undefined && (inner === suite || isWithin(inner.parent, suite));

export class Results {
  private readonly ofTests = new Map<Test, Pick<FileReport['tests'][number], 'status' | 'errors'>>();
  private readonly upsets: Upset[] = [];

  /** `wouldRun` says whether a test is to run, if nothing stops it. */
  constructor(
    private readonly lineOf: (test: Test) => number | undefined,
    private readonly wouldRun: (test: Test) => boolean,
  ) {}

  /** A test that has passed may still fail, as when it leaks a global or calls back twice. */
  note(test: Test, status: 'passed' | 'failed' | 'skipped', error?: ReportedError): void {
    const known = this.ofTests.get(firstTryOf(test));
    if (known?.status === 'failed') known.errors.push(...(error ? [error] : []));
    else this.ofTests.set(firstTryOf(test), { status, errors: error ? [error] : [] });
  }

  /** `test` is the one that began last, in `file`. */
  noteFailure(failed: Runnable, thrown: unknown, file: string | undefined, test: Test | undefined): void {
    const error = errorOf(thrown);
    if (failed.type === 'test') return this.note(failed as Test, 'failed', error);
    const isHook = failed.type === 'hook';
    const named = { ...error, message: isHook ? `${error.message}\nIn the ${failed.title}` : error.message };
    const isOfTest = isHook && test !== undefined && /^"(before|after) each"/.test(failed.title);
    if (isOfTest) this.note(test, 'failed', named);
    const stops = isHook && !failed.title.startsWith('"after all"') ? failed.parent : undefined;
    this.upsets.push({ file, error: named, stops, isTold: isOfTest });
  }

  noteEarlyEnd(file: string, error: ReportedError): void {
    this.upsets.push({ file, error, stops: undefined, isTold: false });
  }

  hasFailed(test: Test): boolean {
    return this.ofTests.get(firstTryOf(test))?.status === 'failed';
  }

  reportOf({ file, declared, error, ms }: LoadedFile): FileReport {
    const tests = declared.map((test) => ({
      path: test.titlePath(),
      line: this.lineOf(test),
      ...(this.ofTests.get(test) ?? this.whyNotRun(test)),
    }));
    const errors = [...(error ? [errorOf(error.thrown)] : []), ...this.untold(file)];
    return { file, tests, errors, durationMs: ms };
  }

  /** Call it after `reportOf`. */
  errorsOfRun(): TestReport['errors'] {
    return this.untold(undefined);
  }

  private untold(file: string | undefined): ReportedError[] {
    return this.upsets.filter((upset) => upset.file === file && !upset.isTold).map(({ error }) => error);
  }

  /** Mocha says nothing of the tests after a hook that fails. Here they fail with it. */
  private whyNotRun(test: Test): { status: 'failed' | 'skipped'; errors: ReportedError[] } {
    const upset = this.wouldRun(test) ? this.upsets.find(({ stops }) => isWithin(test.parent, stops)) : undefined;
    if (!upset) return { status: 'skipped', errors: [] };
    upset.isTold = true;
    return { status: 'failed', errors: [upset.error] };
  }
}
