// The kinds of task, and what a contract with one or more objectives promises.
import type { Contract, TaskKind } from '@oguard/model';

export const TASK_KINDS: readonly TaskKind[] = [
  'feature',
  'bugfix',
  'refactor',
  'improvement',
  'migration',
  'maintenance',
  'investigation',
  'discovery',
];

export const MIGRATION_STEPS = ['forward', 'compatibility', 'recovery'] as const;

export const objectivesOf = (contract: Contract): Contract[] => contract.parts ?? [contract];

/** A kind that forbids something binds the change only if no other objective shares it. */
export const isOnly = (contract: Contract, kind: TaskKind): boolean => objectivesOf(contract).every((each) => each.kind === kind);

/** An improvement with nothing to measure may claim no more than a refactor. */
export const keepsBehaviour = (contract: Contract): boolean =>
  objectivesOf(contract).every(({ kind, metric }) => kind === 'refactor' || (kind === 'improvement' && !metric));

export const restartIdentity = (session: string | null, { loosenedByRestart }: Contract): string =>
  `${session} restart ${loosenedByRestart?.join()}`;
