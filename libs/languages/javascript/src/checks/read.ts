import { TIMEOUTS_IN_ALL } from '@oguard/common';
import type { Command, Obstacle, Reading, RunEvidence } from '@oguard/model';
import { defaultMemoryMb, LARGEST_REPORT_MB, MOST_OUTPUT_MB } from '@oguard/os';
import { clip, listed } from '@oguard/util';
import { lackedByUv } from './command/uv.ts';
import { providerOf } from './providers.ts';
import { readCutShort } from './tests/cut-short.ts';

/** With these, the files that had finished were run as well as ever. */
const CUT_SHORT = new Set<RunEvidence['ending']>(['timeout', 'memory', 'output', 'cancelled', 'exited']);

export function readEvidence(command: Command, units: string[][], evidence: RunEvidence): Reading[] {
  const obstacle = obstacleIn(command, evidence);
  if (!obstacle) return providerOf(command).read(command, units, evidence);
  if (evidence.journal && CUT_SHORT.has(evidence.ending))
    return readCutShort(command, units, evidence, (running) => obstacleIn(command, evidence, running)!);
  return units.map(() => ({ status: 'unknown', tests: [], failures: [], obstacle }));
}

/** Ways for a run to say nothing about the code, whatever the tool. `running` are the test files that it was at. */
function obstacleIn(
  command: Command,
  { ending, exitCode, output, moved, endless }: RunEvidence,
  running: string[] = [],
): Obstacle | undefined {
  const name = `\`${clip(command.line, 60)}\`${running.length > 0 ? `, in ${listed(running)},` : ''}`;
  const lastLine = clip(output.trim().split('\n').at(-1) ?? '', 160);
  if (ending === 'moved') {
    return {
      reason: `${listed(moved)} changed while ${name} ran, so its evidence is void`,
      nextAction:
        'Check again once editing has stopped. If the command wrote the file, restore it and stop the command from doing so.',
      file: moved[0],
    };
  }
  if (ending === 'timeout') {
    return {
      reason: endless
        ? `${name} kept going for ${TIMEOUTS_IN_ALL} times its time limit of ${command.timeoutSeconds} s`
        : `${name} made no progress within its time limit of ${command.timeoutSeconds} s`,
      nextAction: "Look for a hang in the change, or raise the check's `timeout` in .oguard/policy.yaml.",
      timedOut: true,
    };
  }
  if (ending === 'memory')
    return {
      reason: `${name} was stopped at its memory limit of ${command.memoryMb ?? defaultMemoryMb()} MB`,
      nextAction: "Look for a leak in the change, or raise the check's `memory` in .oguard/policy.yaml.",
    };
  if (ending === 'output')
    return {
      reason: `${name} was stopped at its output limit of ${MOST_OUTPUT_MB} MB`,
      nextAction: 'Look for a loop that prints, or make the command quieter.',
    };
  if (ending === 'report')
    return {
      reason: `${name} wrote a report above the limit of ${LARGEST_REPORT_MB} MB`,
      nextAction: 'Look for a failure with a huge message, or for generated files that the tool should ignore.',
    };
  if (ending === 'disk')
    return { reason: `${name} failed on a full disk`, nextAction: 'Free some disk space, then check again.' };
  if (ending === 'unmet')
    return {
      reason: `${command.id} requires \`${command.requires}\`, which failed`,
      nextAction: `Make \`${command.requires}\` succeed, then check again.`,
      inSetup: true,
    };
  if (ending === 'cancelled' || exitCode === null || exitCode === 137 || exitCode === 143)
    return { reason: `${name} was ended by a signal`, nextAction: 'Check again.' };
  if (exitCode === 126 || exitCode === 127)
    return {
      reason: `${name} could not start: ${lastLine}`,
      nextAction: 'Install the dependencies and the program that it names.',
      inSetup: true,
      missing: /([^\s:]+): (?:(?:command )?not found|Permission denied|No such file)/.exec(lastLine)?.slice(1),
    };
  return exitCode === 0 ? undefined : lackedByUv(command, output);
}
