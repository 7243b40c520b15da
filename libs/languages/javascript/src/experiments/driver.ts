// An experiment as a command: how it is started, and how its report is read.
import type { ExperimentReport, Suite, ToolDriver } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { runnerOf } from '../tools/table.ts';

/** Shell text that starts a suite's runner for an experiment. Undefined where it cannot take part in one. */
export const trialLineOf = (suite: Suite, files: string[]): string | undefined =>
  runnerOf(suite.command)?.trialLine(suite, files);

export const experimentDriver: ToolDriver = {
  line: ({ experiment, timeoutSeconds }) =>
    `node {assets}/experiment.cjs {report} {scratch}/trials {root} {home} ${experiment!.budgetMs} ${timeoutSeconds * 1000} ${experiment!.trialLine}`,
  plainWords: () => undefined,
  read(_command, units, evidence) {
    const experiment = parseJson(evidence.report) as ExperimentReport | undefined;
    const obstacle = { reason: 'the experiment left no report', nextAction: 'Check again.' };
    return units.map(() => ({
      tests: [],
      failures: [],
      ...(experiment ? { status: 'passed', experiment } : { status: 'unknown', obstacle }),
    }));
  },
};
