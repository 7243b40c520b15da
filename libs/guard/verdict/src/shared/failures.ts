// Turns a check's failures into findings, for the rules about failing tests, compilers, linters, builds and commands.
import { causeOf } from '@oguard/common';
import { objectivesOf } from '@oguard/contract';
import type { CheckKind, CheckOutcome, Failure, Review, RunCount } from '@oguard/model';
import { clip } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import type { Finding, Reproducer } from '../finding.ts';
import { placeOf } from './places.ts';

type FailureFacts = Facts<'checkOutcomes' | 'invariants' | 'impact' | 'files' | 'contract' | 'isMidway'>;

type ToolRule = 'test.failed' | 'typecheck.failed' | 'lint.failed' | 'build.failed' | 'boundary.violated';

const RULE_BY_KIND: Record<CheckKind, ToolRule | undefined> = {
  test: 'test.failed',
  coverage: 'test.failed',
  typecheck: 'typecheck.failed',
  lint: 'lint.failed',
  build: 'build.failed',
  boundary: 'boundary.violated',
  command: undefined,
  metric: undefined,
  api: undefined,
};

export const MAKE_IT_PASS = 'Now change the code so that the new test passes.';

/** The built-in rule that reports a check's failures, if one does. */
export function toolRuleOf({ check, result }: CheckOutcome): ToolRule | undefined {
  if (result?.failedBuild) return 'build.failed';
  if (result?.failures.some(({ compile }) => compile)) return 'typecheck.failed';
  return RULE_BY_KIND[check.command.kind];
}

/** Undefined for a named command that only a criterion or the reproduction rests on: those report it themselves. */
export function ruleOf(outcome: CheckOutcome, facts: Facts<'invariants'>): string | undefined {
  const { kind } = outcome.check.command;
  return toolRuleOf(outcome) ?? (kind === 'command' ? strictestInvariant(outcome, facts)?.id : `${kind}.failed`);
}

function strictestInvariant(
  outcome: CheckOutcome,
  { invariants }: Facts<'invariants'>,
): Review['invariants'][number] | undefined {
  const resting = invariants.filter(({ checkOutcomes }) => checkOutcomes.includes(outcome));
  return resting.find(({ severity }) => severity !== 'warn') ?? resting[0];
}

/** The failures that this change brought, then those that it may have brought. */
export function newFailures(outcome: CheckOutcome, facts: FailureFacts): Finding[] {
  const introduced = withoutRepeatedTypeErrors(outcome, facts);
  const failures = [...introduced, ...outcome.suspected];
  const findings = [
    ...findingsFor(introduced, outcome, facts).map((finding, index) => withDoubts(finding, introduced[index]!, outcome, facts)),
    ...findingsFor(outcome.suspected, outcome, facts).map((finding): Finding => ({
      ...finding,
      severity: 'warn',
      provisional: true,
      nextAction: 'Look into it now, or check again: it is not yet known whether it is new.',
    })),
  ];
  const expected = new Set(outcome.expected);
  return findings.map((finding, index) =>
    expected.has(failures[index]!) ? asProgress(finding, failures[index]!, facts) : finding,
  );
}

/** For a test that was written first. It is no fault while the work goes on, and no pass at its end. */
function asProgress(
  finding: Finding,
  { level, title, thrownAt }: Failure,
  { contract, isMidway }: Facts<'contract' | 'isMidway'>,
): Finding {
  const subject = title === undefined ? 'A new test' : `The new test "${title}"`;
  const isBugfix = objectivesOf(contract).some(({ kind }) => kind === 'bugfix');
  const forFeature = thrownAt ? 'does not pass yet' : 'fails, as it should until the feature is there';
  const news = `${subject} ${isBugfix ? 'reproduces the bug' : forFeature}.`;
  return {
    ...finding,
    ...(isMidway && { severity: 'warn' }),
    message: isMidway && level !== 'diagnostic' ? news : finding.message,
    nextAction: MAKE_IT_PASS,
    marks: { ...finding.marks, progress: true },
  };
}

/** A build does not repeat the compiler's errors that one of the repository's type checks reports. */
function withoutRepeatedTypeErrors({ check, introduced }: CheckOutcome, { checkOutcomes }: Facts<'checkOutcomes'>): Failure[] {
  if (check.command.kind !== 'build') return introduced;
  const nameOf = ({ file, line, message }: Failure): string => `${file}:${line} ${message.split('\n')[0]}`;
  const typechecks = checkOutcomes.filter(
    ({ check: { command }, baselineFails, doubt }) =>
      command.kind === 'typecheck' && !(command.inferred && (baselineFails || doubt)),
  );
  const reported = new Set(typechecks.flatMap((each) => each.introduced.map(nameOf)));
  return introduced.filter((failure) => failure.level !== 'diagnostic' || !reported.has(nameOf(failure)));
}

/** Says why a failure may not be this change's fault. If no script runs the check, that makes it an inference. */
function withDoubts(finding: Finding, { file }: Failure, outcome: CheckOutcome, { files }: Facts<'files'>): Finding {
  const { check, doubt, baselineFails } = outcome;
  const inference = (why: string): Finding => ({
    ...finding,
    basis: 'inference',
    evidence: `${finding.evidence}\nNo script runs this check, and ${why}.`,
  });
  if (check.command.inferred && file !== undefined && !files.has(file))
    return inference(`git ignores ${file}, which may be outdated`);
  if (check.command.inferred && (baselineFails || doubt))
    return inference(`the baseline ${doubt ? 'could not be tried' : 'has other errors'} under it`);
  if (!doubt) return finding;
  return { ...finding, evidence: `It may be inherited, as the baseline could not be run: ${doubt}.\n${finding.evidence}` };
}

/** One finding for each failure, in the same order. */
export function findingsFor(failures: Failure[], outcome: CheckOutcome, facts: FailureFacts): Finding[] {
  const { check, result } = outcome;
  // A check may have thousands of failures. They share this object, so that its shell text is worked out once.
  const reproduce: Reproducer = { via: 'check', check, build: result?.failedBuild };
  const severity = check.command.kind === 'command' ? strictestInvariant(outcome, facts)?.severity : undefined;
  const timesSeen = new Map<string, number>();
  return failures.map((failure) => {
    const name = nameOfFailure(failure, outcome);
    timesSeen.set(name, (timesSeen.get(name) ?? 0) + 1);
    const file = failure.file !== undefined && facts.files.has(failure.file) ? failure.file : undefined;
    const frequency = frequencyOf(failure, outcome);
    const thrownAt = failure.thrownAt && facts.files.has(failure.thrownAt.file) ? failure.thrownAt : undefined;
    return {
      identity: `${name} ${timesSeen.get(name)}`,
      ...placeOf(facts, { check, file, line: failure.line }),
      message: headlineOf(failure, outcome).replaceAll('{root}/', ''),
      evidence: frequency + (thrownAt ? `Thrown at ${thrownAt.file}:${thrownAt.line}\n` : '') + excerptOf(failure),
      marks: thrownAt && { thrown_at: thrownAt },
      severity: failure.mild ? 'warn' : severity,
      reproduce,
      nextAction: adviceOn(failure, check.command.kind, frequency !== ''),
    };
  });
}

/** One broken module fails every file that loads it, and several compilers report one error. Each gets one name. */
function nameOfFailure({ level, title, file, message, compile }: Failure, { check, result }: CheckOutcome): string {
  if (level === 'test') return `${check.id} ${title}`;
  if (level === 'output' || level === 'run')
    return `${result?.failedBuild ?? check.command.id} ${level === 'run' ? message.split('\n')[0] : ''}`;
  return `${level === 'load' && !compile ? '' : file} ${message}`;
}

export function headlineOf(failure: Failure, { check, result }: CheckOutcome): string {
  const first = failure.message.split('\n')[0]!;
  if (failure.level === 'test') return `Test failed: ${failure.title}`;
  if (failure.level === 'diagnostic' || failure.compile) return first;
  if (failure.level === 'load') return `${check.files[0] ?? check.id} fails outside its tests: ${first}`;
  if (failure.level === 'run') return `The run of ${check.command.id} failed, though no test did: ${causeOf(failure)}`;
  return `${result?.failedBuild ?? check.id} failed.`;
}

const FRAME_OF_NODE = /\n[ \t]+at [^\n]*\bnode:[a-z_/]+:\d+:\d+\)?/g;

/** Of output that the guard cannot parse, the lines that look like the fault, or else its end. */
function excerptOf({ level, message }: Failure): string {
  const text = message.replaceAll('{root}/', '').replace(FRAME_OF_NODE, '');
  if (text.length <= 400 || (level !== 'output' && level !== 'run')) return clip(text, 400);
  const start = text.search(/^.*(Error\b|\bFAIL|failing|not ok|✖)/m);
  return start >= 0 ? clip(text.slice(start), 400) : `…${text.slice(-400)}`;
}

const timesIn = ({ failed, runs }: RunCount): string => `${failed} of ${runs} runs`;

/** For a failure that did not come in every run: how often it came on each side. */
function frequencyOf(failure: Failure, { intermittent }: CheckOutcome): string {
  const counts = intermittent?.find((each) => each.failure === failure);
  if (!counts) return '';
  const before = counts.before ? `, and in ${timesIn(counts.before)} on the baseline` : '';
  return `It failed in ${timesIn(counts.now)} with the change${before}.\n`;
}

function adviceOn({ level, compile, undeclared }: Failure, kind: CheckKind, isIntermittent: boolean): string {
  if (level === 'test') return `Mend the code so that this test passes${isIntermittent ? ' every time' : ''}.`;
  if (level !== 'diagnostic' && !compile) return 'Run the reproduce command and mend what it reports.';
  if (undeclared) return 'Remove the import, or declare the dependency if it is allowed.';
  if (kind === 'boundary') return 'Remove the import, or move what both sides need to a module of its own.';
  if (kind === 'coverage') return 'Add tests that run the code which this change left uncovered.';
  return 'Mend the error at this line.';
}
