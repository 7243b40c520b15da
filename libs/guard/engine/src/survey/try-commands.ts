// Tries each command that the gate lets through, side by side and within a time limit.
import { missingPrograms } from '@oguard/javascript';
import type { Command, RepositoryModel, Trial } from '@oguard/model';
import { isCi, mapInParallel } from '@oguard/os';
import { CheckGate } from '@oguard/planner';
import type { Inspection } from '../inspection/inspect.ts';
import { orderOfTrials, settingsByFolder } from './order.ts';
import type { Attempt } from './overview.ts';
import { Starter } from './starter.ts';

/** The first few are always tried, so a small repository gets a whole answer on a slow machine. No other begins later than this. */
const ALWAYS_TRIED = 6;
const LAST_START_MS = 10_000;

const untried = (reason: string): Trial => ({ outcome: 'untried', reason });

/** `near` is the folder whose commands go first. */
export async function tryCommands(inspection: Inspection, all: Command[], near: string): Promise<Attempt[]> {
  const { analysis, change } = inspection;
  const commands = [...new Map(all.map((each) => [each.id, each])).values()].filter(({ when }) => when !== 'ci' || isCi());
  const gate = new CheckGate(inspection);
  const trials = new Map<Command, Attempt['trial']>();
  for (const command of commands) {
    const known = await withoutStarting(command, inspection, gate);
    if (known) trials.set(command, known);
  }

  const settings = settingsByFolder(change.subject, (paths) => analysis.read(paths));
  const { chosen, alike } = orderOfTrials(
    commands.filter((command) => !trials.has(command)),
    settings,
    near,
  );
  for (const command of alike) trials.set(command, untried('it is set up like one that was tried'));
  const starter = new Starter(inspection);
  await mapInParallel(chosen, async (command) => {
    const isLate = chosen.indexOf(command) >= ALWAYS_TRIED && starter.elapsedMs() > LAST_START_MS;
    trials.set(command, isLate ? untried('time ran out') : await starter.start(command));
  });
  return commands.map((command) => ({ command, trial: trials.get(command)! }));
}

/** What the gate and a look at the disk can say. Undefined if only starting the tool would tell more. */
async function withoutStarting(
  command: Command,
  { analysis: { model }, change }: Inspection,
  gate: CheckGate,
): Promise<Attempt['trial'] | undefined> {
  const steps = withNeeds(command, model);
  for (const step of steps) {
    const obstacle = await gate.obstacleToCommand(step);
    if (obstacle) return { outcome: 'held', obstacle };
  }
  // Another project's build is looked at in its own turn.
  const own = steps.filter(({ project, provided }) => project === command.project && !provided);
  const names = own.flatMap((step) => missingPrograms(step, change.dir));
  if (names.length > 0) return { outcome: 'missing', names };
  if (command.provided?.plugin) return untried('it comes from a plugin');
  if (command.provided && command.offline) return untried('it must run without the network');
  return command.requires === undefined ? undefined : untried('it requires another command first');
}

function withNeeds(command: Command, { builds }: RepositoryModel): Command[] {
  const steps = new Set([command]);
  for (const { needs } of steps) for (const id of needs) if (builds[id]) steps.add(builds[id]);
  return [...steps];
}
