// Which checks a runner that stays for the next edit may serve.
import { toolOf } from '@oguard/javascript';
import type { RunRequest, Suite, WarmOrder } from '@oguard/model';
import { backgroundEndsWithCommand, isCi, isOff, usesPlugAndPlay } from '@oguard/os';
import type { PlanInput } from '../input.ts';

export const mayStayWarm = ({ repository, mode, change }: Pick<PlanInput, 'repository' | 'mode' | 'change'>): boolean =>
  mode === 'fast' &&
  change.subject.id === change.worktree &&
  !change.lender &&
  !isCi() &&
  !backgroundEndsWithCommand() &&
  !isOff('OGUARD_WARM') &&
  !usesPlugAndPlay(repository.root);

export function suitsWarmRunner({ tree, repeat, files, check }: RunRequest): boolean {
  const { command, builds } = check;
  const warm = toolOf(command)?.warm;
  if (tree || repeat || command.requires || !warm?.suits(check)) return false;
  // A test runner would keep what it had loaded of a build's output.
  return warm.rereadsAll === true || (files.length > 0 && !command.serial && builds.every((build) => build.command.generates));
}

export function warmOrderFor(requests: [RunRequest, ...RunRequest[]], recorder: Suite['recorder']): WarmOrder {
  const { command, suite, runnerSetting, since } = requests[0].check;
  const warm = toolOf(command)!.warm!;
  return {
    line: warm.line(command, recorder),
    setting: runnerSetting!,
    configFiles: warm.rereadsAll ? undefined : suite!.configFiles,
    since,
    distance: Math.min(...requests.map(({ check }) => check.distance)),
  };
}
