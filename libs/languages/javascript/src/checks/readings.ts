import type { CheckReport, Command, Failure, Obstacle, Reading, RunEvidence } from '@oguard/model';
import { clip } from '@oguard/util';
import { byExitStatus } from './command/provider.ts';
import { readTests } from './tests/read.ts';

/** Any provider's report, as one reading for each unit. */
export function readReport(
  command: Command,
  units: string[][],
  evidence: RunEvidence,
  report: CheckReport | undefined,
): Reading[] {
  if (report?.problem) return units.map(() => ({ status: 'unknown', tests: [], failures: [], obstacle: report.problem }));
  if (command.kind !== 'test')
    return units.map(() => (report ? readDiagnostics(command, evidence, report) : byExitStatus(command, evidence, [])));

  const failures = (report?.diagnostics ?? []).map((each): Failure => ({ ...each, level: 'load', compile: true }));
  const obstacle = failures[0] && stoppedBy(failures[0], 'The code does not compile');
  return readTests(command, units, evidence, report).map((reading, index) => {
    const didNotCompile = obstacle && !report?.files?.some(({ file }) => file === units[index]![0]);
    return didNotCompile ? { status: 'failed', tests: [], failures, obstacle } : reading;
  });
}

function readDiagnostics(
  command: Command,
  evidence: RunEvidence,
  { diagnostics = [], errors = [], incomplete }: CheckReport,
): Reading {
  const failures = [
    ...diagnostics.map((each): Failure => ({ ...each, level: 'diagnostic' })),
    ...errors.map(({ message }): Failure => ({ level: 'output', message })),
  ];
  const reading = byExitStatus(command, { ...evidence, exitCode: Math.min(1, failures.length) }, failures);
  return incomplete && failures[0]
    ? {
        ...reading,
        obstacle: stoppedBy(
          failures[0],
          `\`${command.line}\` stops before it checks ${command.kind === 'typecheck' ? 'types' : 'the rest'}`,
        ),
      }
    : reading;
}

const stoppedBy = ({ file, line, message }: Failure, what: string): Obstacle => ({
  reason: `${what}, as on the baseline: ${clip(message, 160)}`,
  nextAction: 'Mend that error.',
  file,
  line,
});
