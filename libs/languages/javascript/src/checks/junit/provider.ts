// A command that runs whole, and that the policy says writes JUnit XML.
import type { CheckReport, Command, Failure, Reading, RunEvidence, ToolDriver } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { shellJoin } from '@oguard/util';
import { fromRoot } from '../../tools/arguments.ts';
import { wholeCommand } from '../command/provider.ts';
import { readTests } from '../tests/read.ts';

export const junit: ToolDriver = {
  line(command, files) {
    // Without the observer, which would take the reports for inputs.
    const step = (name: string): string =>
      `NODE_OPTIONS= node {assets}/junit-reports.mjs ${name} {report} {root} {home} ${shellJoin(command.junit!)}`;
    return `${step('before')}; (${wholeCommand.line(command, files)}\n); oguard_status=$?; ${step('after')}; exit $oguard_status`;
  },
  plainWords: () => undefined,
  read: (command, units, evidence) => units.map(() => readJUnit(command, evidence)),
};

function readJUnit(command: Command, evidence: RunEvidence): Reading {
  const { files = [], problem } = (parseJson(evidence.report) as CheckReport | undefined) ?? {
    problem: { reason: `The JUnit report of ${command.id} could not be read`, nextAction: 'Check again.' },
  };
  const placed = files.map((each) => ({ ...each, file: each.file && fromRoot(command, each.file) }));
  const hasFailure = files.some(({ tests }) => tests.some(({ status }) => status === 'failed'));
  // A command that fails has failed, whatever became of its report.
  if (evidence.exitCode !== 0 && (problem || !hasFailure)) {
    const reading = wholeCommand.read(command, [[]], evidence)[0]!;
    const withCause = (failure: Failure): Failure => ({ ...failure, message: `${failure.message}\n${problem!.reason}.` });
    return problem ? { ...reading, failures: reading.failures.map(withCause) } : reading;
  }
  if (problem && !hasFailure) return { status: 'unknown', tests: [], failures: [], obstacle: problem };

  const reading = readTests(command, [[]], evidence, { files: placed })[0]!;
  const fileOf = placed.flatMap(({ file, tests }) => tests.map(() => file || undefined));
  return {
    ...reading,
    tests: reading.tests.map((test, index) => ({ ...test, file: fileOf[index] })),
    failures: reading.failures.map((failure) => ({ ...failure, file: failure.file || undefined })),
    // What the rest of the reports would have shown is not known, so failures on the baseline excuse nothing.
    obstacle: problem,
    durationMs: evidence.durationMs,
  };
}
