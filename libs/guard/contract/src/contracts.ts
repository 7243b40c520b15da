// The contract's file format, both ways.
import type { Contract, ContractFile, Requirement, Session } from '@oguard/model';
import { readText } from '@oguard/os';
import { GuardError } from '@oguard/util';
import { contractValidator } from './validators.ts';

export interface DeclaredContract {
  contract: Contract;
  /** As written: a revision, or `worktree`. */
  baseline?: string | undefined;
  /** The session that it was saved from. */
  session?: string | undefined;
  /** Its path, if it came from a file. */
  file?: string;
}

/** What holds when no objective was declared. */
export const DISCOVERY: Contract = {
  kind: 'discovery',
  goal: '',
  acceptance: [],
  constraints: [],
  scope: { expected: [], sensitive: [] },
  invariants: [],
};

/** `name` is the path as the user gave it. */
export async function readContract(path: string, name: string): Promise<DeclaredContract> {
  const text = readText(path);
  if (text === undefined)
    throw new GuardError('invalid-contract', `There is no contract file ${name}.`, 'Give the path of a YAML contract.', name);
  const { readDocument } = await import('./document.ts');
  const { value: file, refuse } = readDocument(text, name, 'invalid-contract', await contractValidator());
  const acceptance = (file.acceptance ?? []).map(({ id, statement, evidence }, index) => ({
    id: id?.trim() ?? `ac-${index + 1}`,
    statement: statement.trim(),
    require: (evidence?.require ?? []).map(({ test, check }): Requirement =>
      test === undefined ? { check: check!.trim() } : { test: test.trim() },
    ),
    ...(evidence?.not_applicable
      ? { notApplicable: { reason: evidence.not_applicable, needsApproval: evidence.needs_approval ?? false } }
      : {}),
  }));
  const taken = new Set(['reproduction']);
  const clash = acceptance.findIndex(({ id }) => taken.has(id) || !taken.add(id));
  if (clash >= 0)
    refuse(
      ['acceptance', clash],
      `has the criterion id ${acceptance[clash]!.id}, which is taken`,
      'Give each criterion an id of its own.',
    );
  const step = (given: ContractFile['recovery']): string | undefined => (typeof given === 'object' ? given.check : given)?.trim();
  const contract: Contract = {
    kind: file.session.kind ?? 'discovery',
    goal: file.session.goal.trim(),
    acceptance,
    constraints: file.constraints ?? [],
    scope: {
      expected: (file.scope?.expected ?? []).map((glob) => glob.trim()),
      sensitive: (file.scope?.sensitive ?? []).map((glob) => glob.trim()),
    },
    invariants: file.invariants ?? [],
    publicBoundaryChange: file.policy?.public_boundary_change,
    inferred: file.session.inferred,
    loosenedByRestart: file.session.loosened_by_restart,
    reproduction: file.reproduction as Contract['reproduction'],
    metric: file.metric,
    forward: step(file.forward),
    compatibility: step(file.compatibility),
    recovery: step(file.recovery),
    conclusion: file.conclusion,
    amendments: file.amendments,
    exceptions: file.exceptions,
  };
  return { contract, baseline: tidyBaseline(file.session.baseline), session: file.session.id, file: name };
}

/** Our own words may be in any letter case. A branch's name is left alone. */
const tidyBaseline = (written: string | undefined): string | undefined =>
  written
    ?.trim()
    .replace(/^git:/i, 'git:')
    .replace(/^(git:\s*)?worktree$/i, (words) => words.toLowerCase())
    .replace(/(?<=^|^git: ?)head(?=$|[~^])/i, 'HEAD');

/** A session as a contract file. It holds what was asked of a person, but not the answers: a file could claim any. */
export async function contractText({ id, contract, original, baseline }: Session): Promise<string> {
  const { kind, goal, inferred, constraints, scope, invariants, reproduction, metric } = contract;
  const { forward, compatibility, recovery, conclusion, amendments, exceptions, publicBoundaryChange } = contract;
  const file: ContractFile = {
    version: 1,
    session: { id, kind, goal, baseline: `git:${baseline.commit}`, inferred, loosened_by_restart: contract.loosenedByRestart },
    acceptance: contract.acceptance.map(({ id: criterion, statement, require, notApplicable }) => ({
      id: criterion,
      statement,
      evidence: { require, not_applicable: notApplicable?.reason, needs_approval: notApplicable?.needsApproval || undefined },
    })),
    constraints,
    scope,
    invariants,
    policy: { public_boundary_change: publicBoundaryChange },
    reproduction,
    metric,
    forward,
    compatibility,
    recovery,
    conclusion,
    amendments,
    exceptions,
    original: {
      kind: original.kind,
      goal: original.goal,
      acceptance: original.acceptance.map(({ statement }) => statement),
      scope: original.scope.expected,
    },
  };
  const { stringify } = await import('yaml');
  return stringify(withoutEmpties(file), { aliasDuplicateObjects: false, lineWidth: 0 });
}

/** The same data with no empty list or object, and with nothing undefined. */
export function withoutEmpties(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value)
    .map(([key, inner]) => [key, withoutEmpties(inner)] as const)
    .filter(([, inner]) => inner !== undefined);
  if (entries.length === 0) return undefined;
  return Array.isArray(value) ? entries.map(([, inner]) => inner) : Object.fromEntries(entries);
}
