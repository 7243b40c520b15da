// Contracts that are committed with a change.
import { join } from 'node:path';
import type { Change, Contract } from '@oguard/model';
import { baseName, isInside, SAVED_CONTRACTS, unique } from '@oguard/util';
import { readContract, type DeclaredContract } from './contracts.ts';

/** The saved contracts that a change adds or edits. Those that the baseline has already were for earlier changes. */
export function savedContracts(dir: string, changes: Change[]): Promise<DeclaredContract[]> {
  const own = changes.filter(
    ({ path, status, changedLines }) =>
      isInside(path, SAVED_CONTRACTS) &&
      /\.ya?ml$/.test(path) &&
      status !== 'deleted' &&
      (status !== 'renamed' || changedLines > 0),
  );
  return Promise.all(own.map(({ path }) => readContract(join(dir, path), path)));
}

/** Several objectives as one contract: every proof and criterion is owed, and the change may lie in any of their scopes. */
export function sumOf(declared: Pick<DeclaredContract, 'contract' | 'file'>[]): Contract {
  if (declared.length === 1) return declared[0]!.contract;
  const parts = declared.map(({ contract }) => contract);
  const all = <T>(pick: (contract: Contract) => T[] | undefined): T[] => unique(parts.flatMap((part) => pick(part) ?? []));
  return {
    kind: (parts.find(({ kind }) => kind !== 'discovery') ?? parts[0]!).kind,
    goal: parts.map(({ goal }) => goal).join('; '),
    acceptance: declared.flatMap(({ contract, file = '' }) =>
      contract.acceptance.map((criterion) => ({ ...criterion, id: `${baseName(file).replace(/\.\w+$/, '')}/${criterion.id}` })),
    ),
    constraints: all(({ constraints }) => constraints),
    boundConstraints: all(({ boundConstraints }) => boundConstraints),
    scope: {
      expected: parts.some(({ scope }) => scope.expected.length === 0) ? [] : all(({ scope }) => scope.expected),
      sensitive: all(({ scope }) => scope.sensitive),
    },
    invariants: all(({ invariants }) => invariants),
    publicBoundaryChange: parts.find((part) => part.publicBoundaryChange)?.publicBoundaryChange,
    inferred: all(({ inferred }) => inferred),
    loosenedByRestart: all(({ loosenedByRestart }) => loosenedByRestart),
    parts,
  };
}
