import type { BuiltInRule, CheckOutcome, FactSet, Failure, Finding, RunCount } from '@oguard/model';
import { clip } from '@oguard/util';
import { withoutTypeErrorsTold } from './builds.ts';
import { placeOf, viaCheck } from './places.ts';

function strictestOf({ invariants }: FactSet, checkOutcome: CheckOutcome): FactSet['invariants'][number] | undefined {
  const resting = invariants.filter(({ checkOutcomes }) => checkOutcomes.includes(checkOutcome));
  return resting.find(({ severity }) => severity !== 'warn') ?? resting[0];
}

/** Undefined for a named command that only a criterion or the reproduction rests on: those report it themselves. */
export function ruleOf(facts: FactSet, checkOutcome: CheckOutcome): string | undefined {
  if (checkOutcome.result?.failedBuild) return 'build.failed';
  const { kind } = checkOutcome.check.command;
  if (checkOutcome.result?.failures.some(({ compile }) => compile)) return 'typecheck.failed';
  if (kind === 'boundary') return 'boundary.violated';
  if (kind === 'coverage') return 'test.failed';
  return kind === 'command' ? strictestOf(facts, checkOutcome)?.id : `${kind}.failed`;
}

export function headlineOf({ check, result }: CheckOutcome, failure: Failure): string {
  const first = failure.message.split('\n')[0]!;
  if (failure.level === 'test') return `Test failed: ${failure.title}`;
  if (failure.level === 'diagnostic' || failure.compile) return first;
  if (failure.level === 'load') return `${check.files[0] ?? check.id} fails outside its tests: ${first}`;
  return failure.level === 'run'
    ? `The run of ${check.command.id} failed, though no test did.`
    : `${result?.failedBuild ?? check.id} failed.`;
}

/** Of unread output, the lines that look like the fault, or else its end. */
function excerpt({ level, message }: Failure): string {
  const text = message.replaceAll('{root}/', '');
  if (text.length <= 400 || (level !== 'output' && level !== 'run')) return clip(text, 400);
  const start = text.search(/^.*(Error\b|\bFAIL|failing|not ok|✖)/m);
  return start >= 0 ? clip(text.slice(start), 400) : `…${text.slice(-400)}`;
}

const timesIn = ({ failed, runs }: RunCount): string => `${failed} of ${runs} runs`;

/** For a failure that did not come in every run: how often it came on each side. */
function countsOf({ intermittent }: CheckOutcome, failure: Failure): string {
  const counts = intermittent?.find((each) => each.failure === failure);
  if (!counts) return '';
  return `It failed in ${timesIn(counts.now)} with the change${counts.before ? `, and in ${timesIn(counts.before)} on the baseline` : ''}.\n`;
}

function findingsFor(facts: FactSet, checkOutcome: CheckOutcome, failures: Failure[], rule: string): Finding[] {
  const { check, result } = checkOutcome;
  if (failures.length === 0) return [];
  // It reads the package manager's settings, and a check may have thousands of failures.
  const via = viaCheck(facts, check, result?.failedBuild);
  const counts = new Map<string, number>();
  return failures.map((failure) => {
    // One broken module fails every file that loads it, and several compilers report one error: each is one finding.
    const what =
      failure.level === 'test'
        ? `${check.id} ${failure.title}`
        : failure.level === 'output' || failure.level === 'run'
          ? `${result?.failedBuild ?? check.command.id} ${failure.level === 'run' ? failure.message.split('\n')[0] : ''}`
          : `${failure.level === 'load' && !failure.compile ? '' : failure.file} ${failure.message}`;
    const count = counts.set(what, (counts.get(what) ?? 0) + 1).get(what);
    return {
      rule,
      basis: 'fact',
      identity: `${what} ${count}`,
      ...placeOf(facts, {
        check,
        file: failure.file !== undefined && facts.exists(failure.file) ? failure.file : undefined,
        line: failure.line,
      }),
      message: headlineOf(checkOutcome, failure).replaceAll('{root}/', ''),
      evidence: countsOf(checkOutcome, failure) + excerpt(failure),
      severity: failure.mild ? 'warn' : check.command.kind === 'command' ? strictestOf(facts, checkOutcome)?.severity : undefined,
      ...via,
      nextAction:
        failure.level === 'test'
          ? `Mend the code so that this test passes${countsOf(checkOutcome, failure) && ' every time'}.`
          : failure.level === 'diagnostic' || failure.compile
            ? check.command.kind === 'boundary'
              ? 'Remove the import, or move what both sides need to a module of its own.'
              : check.command.kind === 'coverage'
                ? 'Add tests that run the code which this change left uncovered.'
                : 'Mend the error at this line.'
            : 'Run the reproduce command and mend what it reports.',
    };
  });
}

export const failures: BuiltInRule = (facts) =>
  facts.checkOutcomes.flatMap((checkOutcome) => {
    const rule = ruleOf(facts, checkOutcome);
    if (rule === undefined) return [];
    const { check, doubt, baselineFails } = checkOutcome;
    const each = (list: Failure[], adjust: (finding: Finding, failure: Failure) => Partial<Finding>): Finding[] =>
      findingsFor(facts, checkOutcome, list, rule).map((finding, index) => ({ ...finding, ...adjust(finding, list[index]!) }));
    return [
      ...each(withoutTypeErrorsTold(facts, checkOutcome), ({ evidence }, { file }) => {
        if (check.command.inferred && file !== undefined && !facts.exists(file))
          return {
            basis: 'inference',
            evidence: `${evidence}\nNo script runs this check, and git ignores ${file}, which may be outdated.`,
          };
        // The repository never asked for this check and does not keep it clean.
        if (check.command.inferred && (baselineFails || doubt))
          return {
            basis: 'inference',
            evidence: `${evidence}\nNo script runs this check, and the baseline ${doubt ? 'could not be tried' : 'has other errors'} under it.`,
          };
        return doubt ? { evidence: `It may be inherited, as the baseline could not be run: ${doubt}.\n${evidence}` } : {};
      }),
      ...each(checkOutcome.suspected, () => ({
        severity: 'warn',
        provisional: true,
        nextAction: 'Look into it now, or check again: it is not yet known whether it is new.',
      })),
      ...each(checkOutcome.flaky, ({ message }) => ({
        rule: 'test.flaky',
        message: `${message} (it passed when run again)`,
        nextAction: 'Make the test deterministic. It proves nothing until its inputs change, or it passes under --no-cache.',
      })),
    ];
  });
