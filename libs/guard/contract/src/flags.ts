// A contract, or a change to one, as the command line gives it.
import type { Contract, Metric, TaskKind } from '@oguard/model';
import { choose, GuardError } from '@oguard/util';
import { DISCOVERY, type DeclaredContract } from './contracts.ts';
import { suggestKind } from './intent.ts';
import { TASK_KINDS } from './objectives.ts';

export interface ContractFlags {
  goal?: string;
  kind?: string;
  acceptance?: string[];
  constraint?: string[];
  scope?: string[];
  sensitive?: string[];
  metric?: string;
  direction?: Metric['direction'];
  minChange?: number;
  hold?: string[];
  forward?: string;
  compatibility?: string;
  recovery?: string;
}

export const usage = (message: string, nextAction: string): GuardError => new GuardError('usage', message, nextAction);

export function refuseEmpty(flags: object): void {
  for (const [name, value] of Object.entries(flags)) {
    if ([value as unknown].flat().some((text) => typeof text === 'string' && text.trim() === ''))
      throw usage(
        `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} is empty.`,
        'Give it some text, or leave it out.',
      );
  }
}

export function kindOf(flag: string | undefined): TaskKind | undefined {
  const kind = flag?.toLowerCase() as TaskKind | undefined;
  if (kind === undefined || TASK_KINDS.includes(kind)) return kind;
  throw usage(`Unknown kind: ${flag}`, choose(kind, TASK_KINDS, '--kind'));
}

/** `current` supplies what the flags leave out. Undefined when they say nothing of a metric. */
export function metricOf({ metric, direction, minChange, hold }: ContractFlags, current?: Metric): Metric | undefined {
  if ([metric, direction, minChange, hold].every((flag) => flag === undefined)) return undefined;
  const [check, better] = [metric ?? current?.check, direction ?? current?.direction];
  if (!check || !better)
    throw usage('A metric needs both a check and a direction.', 'Give --metric CHECK --direction lower|higher.');
  const others = (hold ?? []).map((text) => {
    const parts = /^(.+)=(lower|higher)(?:,(\d+(?:\.\d+)?)%?)?$/i.exec(text);
    if (!parts) throw usage(`Cannot read --hold ${text}`, 'Write CHECK=lower or CHECK=higher, and ,PERCENT to allow some loss.');
    return { check: parts[1]!, direction: parts[2]!.toLowerCase() as Metric['direction'], max_change: Number(parts[3] ?? 0) };
  });
  return {
    check,
    direction: better,
    min_change: minChange ?? current?.min_change ?? 0,
    hold: [...(current?.hold ?? []), ...others],
  };
}

/** A flag that the kind would ignore must not look like protection. */
export function refuseStrays(
  kind: TaskKind,
  { metric, forward, compatibility, recovery }: Pick<Contract, 'metric' | 'forward' | 'compatibility' | 'recovery'>,
): void {
  if (metric && kind !== 'improvement')
    throw usage(`A metric belongs to an improvement, and this is a ${kind}.`, 'Give --kind improvement.');
  if ((forward ?? compatibility ?? recovery) !== undefined && kind !== 'migration')
    throw usage(
      `Forward, compatibility and recovery checks belong to a migration, and this is a ${kind}.`,
      'Give --kind migration.',
    );
}

export function contractFromFlags(flags: ContractFlags & { baseline?: string }): DeclaredContract {
  const { goal, forward, compatibility, recovery } = flags;
  if (!goal?.trim()) throw usage('A session needs a goal.', 'Give --goal TEXT, or --contract FILE.');
  refuseEmpty(flags);
  const metric = metricOf(flags);
  const declared =
    kindOf(flags.kind) ?? (metric ? 'improvement' : (forward ?? compatibility ?? recovery) ? 'migration' : undefined);
  const kind = declared ?? suggestKind(goal);
  const contract: Contract = {
    ...DISCOVERY,
    kind,
    goal,
    acceptance: (flags.acceptance ?? []).map((statement, index) => ({ id: `ac-${index + 1}`, statement, require: [] })),
    constraints: flags.constraint ?? [],
    scope: { expected: flags.scope ?? [], sensitive: flags.sensitive ?? [] },
    inferred: declared || kind === 'discovery' ? [] : ['kind'],
    metric,
    forward,
    compatibility,
    recovery,
  };
  refuseStrays(kind, contract);
  return { contract, baseline: flags.baseline };
}
