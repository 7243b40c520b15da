// Turns the tests that Playwright hands to a reporter into a report. A test may run in several projects, and be tried several times in each.
import type { FileReport, ReportedError } from '@oguard/model';
import { groupBy } from '@oguard/util';
import type { TestReport } from '../../checks/tests/report.ts';
import { missingBrowserIn } from './browsers.ts';

export interface PlaywrightError {
  message?: string;
  value?: string;
  stack?: string;
  location?: { file: string; line: number };
}

/** One test in one project. */
export interface ProjectTest {
  file: string;
  project: string;
  path: string[];
  line: number | undefined;
  expectedStatus: string;
  results: { status: string; duration: number; errors: PlaywrightError[] }[];
}

export interface PlaywrightReport extends TestReport {
  /** Every file loaded. Otherwise nothing ran, and `files` has those that did not load. */
  hasLoaded: boolean;
  /** The files of which some test wanted a browser that is not there. */
  lacking: { file: string; message: string }[];
  /** The run was in a copy, and used a server that it did not start. */
  servesOtherCode: boolean;
}

/** The projects that run because another needs them, before or after it. */
type Supporters = (project: string) => string[];

type Outcome = 'passed' | 'flaky' | 'failed' | 'lacking' | 'unrun' | 'skipped';

export const errorOf = ({ message, value, stack, location }: PlaywrightError): ReportedError => ({
  message: message ?? value ?? 'failed',
  stack: `${stack ?? ''}${location ? `\n    at ${location.file}:${location.line}` : ''}`,
});

const messagesOf = ({ results }: ProjectTest): string[] =>
  results.flatMap(({ errors }) => errors.map((each) => errorOf(each).message));
const whyLacking = (test: ProjectTest): string | undefined => messagesOf(test).find(missingBrowserIn);

function outcomeOf(test: ProjectTest): Outcome {
  const { expectedStatus, results } = test;
  const tried = results.filter(({ status }) => status !== 'skipped' && status !== 'interrupted');
  if (tried.length === 0) return expectedStatus === 'skipped' ? 'skipped' : 'unrun';
  if (!tried.some(({ status }) => status === expectedStatus)) return whyLacking(test) ? 'lacking' : 'failed';
  // A test that fails as `test.fail` expects proves nothing.
  if (expectedStatus !== 'passed') return 'skipped';
  return tried.every(({ status }) => status === 'passed') ? 'passed' : 'flaky';
}

function errorsOf(test: ProjectTest): ReportedError[] {
  const failed = test.results.find(({ status, errors }) => status !== test.expectedStatus && errors.length > 0);
  const errors = failed?.errors.map(errorOf) ?? [{ message: 'It passed, but is expected to fail.' }];
  return errors.map((error) => ({ ...error, message: `${test.project && `[${test.project}] `}${error.message}` }));
}

/** The same test in every project, as one. */
function merged(same: [ProjectTest, ...ProjectTest[]], failsIfFlaky: boolean): FileReport['tests'][number] {
  const having = (...outcomes: Outcome[]): ProjectTest[] => same.filter((test) => outcomes.includes(outcomeOf(test)));
  const failed = failsIfFlaky ? having('failed', 'flaky') : having('failed');
  const { path, line } = same[0];
  if (failed.length > 0) return { path, line, status: 'failed', errors: errorsOf(failed[0]!) };
  const status = having('passed', 'flaky').length > 0 ? 'passed' : 'skipped';
  return { path, line, status, errors: having('flaky').slice(0, 1).flatMap(errorsOf) };
}

/** What has to be said of one file's `own` tests, among `all` of the run. `lacks` is the complaint about a missing browser. */
export function resultOfFile(
  own: [ProjectTest, ...ProjectTest[]],
  all: ProjectTest[],
  { supportersOf, failsIfFlaky }: { supportersOf: Supporters; failsIfFlaky: boolean },
): { report: FileReport; lacks: string | undefined } {
  const { file } = own[0];
  const supporters = new Set(own.flatMap(({ project }) => supportersOf(project)));
  const support = supporters.size === 0 ? [] : all.filter((test) => test.file !== file && supporters.has(test.project));
  const broken = support.find((test) => outcomeOf(test) === 'failed' || (failsIfFlaky && outcomeOf(test) === 'flaky'));
  const lacks = [...own, ...support].filter((test) => outcomeOf(test) === 'lacking').map(whyLacking)[0];
  const tests = Array.from(groupBy(own, ({ path }) => path.join('\0')).values(), (same) => merged(same, failsIfFlaky));

  const errors: ReportedError[] = broken
    ? errorsOf(broken).map((error) => ({
        ...error,
        message: `"${broken.path.join(' > ')}", which it depends on, failed: ${error.message}`,
      }))
    : [];
  const unrun = own.find((test) => outcomeOf(test) === 'unrun');
  if (unrun && !broken && !lacks && !tests.some(({ status }) => status === 'failed'))
    errors.push({ message: `The run ended before the test "${unrun.path.join(' > ')}" had a result.` });
  const durationMs = own.flatMap(({ results }) => results).reduce((sum, { duration }) => sum + Math.max(0, duration), 0);
  return { report: { file, tests, errors, durationMs }, lacks };
}
