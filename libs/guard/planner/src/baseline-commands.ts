// Where the change edits a script, the baseline runs its own version. Under today's, a broken script would fail on both sides.
import type { Command, PlannedCheck, RepositoryModel } from '@oguard/model';
import { digest } from '@oguard/util';

const DEFINING = ['tool', 'line', 'expanded', 'launcher', 'args', 'patterns', 'env', 'cwd', 'coverage'] as const;

type Definition = Pick<Command, (typeof DEFINING)[number]>;

const definitionOf = (command: Command): Definition =>
  Object.fromEntries(DEFINING.map((field) => [field, command[field]])) as Definition;

const commandsIn = ({ projects, builds }: RepositoryModel): Command[] => [
  ...projects.flatMap(({ commands }) => commands),
  ...Object.values(builds),
];

/** The baseline's definition of each command that its script defines otherwise today, by today's id. */
function editedCommands(now: RepositoryModel, before: RepositoryModel): Map<string, Definition> {
  const edited = new Map<string, Definition>();
  const all = commandsIn(before);
  for (const command of commandsIn(now).filter(({ provided }) => !provided)) {
    const olds = all.filter(
      (old) => old.project === command.project && old.kind === command.kind && old.origin === command.origin,
    );
    if (olds.some((old) => digest(definitionOf(old)) === digest(definitionOf(command)))) continue;
    // Ids shift when a script gains a step, so the old command must also be of the same tool.
    const old = olds.find(({ id, tool }) => id === command.id && (tool === command.tool || olds.length === 1));
    if (old) edited.set(command.id, definitionOf(old));
  }
  return edited;
}

/** The checks, each with its form for the baseline if its command or one of its builds was edited. */
export function withBaselineCommands(
  checks: PlannedCheck[],
  now: RepositoryModel,
  before: RepositoryModel | undefined,
): PlannedCheck[] {
  const edited = before ? editedCommands(now, before) : new Map<string, Definition>();
  if (edited.size === 0) return checks;
  return checks.map((check) => {
    const onBaseline = asOnBaseline(check, edited);
    return onBaseline ? { ...check, onBaseline } : check;
  });
}

function asOnBaseline(check: PlannedCheck, edited: Map<string, Definition>): PlannedCheck | undefined {
  const { command } = check;
  const builds = check.builds.map((build) => edited.get(build.command.id));
  // A build's check does nothing itself, and a check of coverage is its suite's command.
  const own = command.kind === 'build' ? undefined : edited.get(command.id.replace(/^coverage:/, 'test:'));
  if (!own && !builds.some(Boolean)) return undefined;
  const wholeLine = command.kind === 'coverage' ? own?.coverage?.asWritten : undefined;
  return {
    ...check,
    setting: digest(check.setting, own, builds),
    command: { ...command, ...own, line: wholeLine ?? own?.line ?? command.line },
    builds: check.builds.map((build, index) => ({
      ...build,
      command: { ...build.command, ...builds[index] },
      key: builds[index] ? digest(build.key, builds[index]) : build.key,
    })),
  };
}
