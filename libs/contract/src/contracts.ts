import { GuardError, nearest, TASK_KINDS, validateContract, type Contract, type Requirement, type TaskKind } from '@oguard/model';
import { readText } from '@oguard/system';

export interface DeclaredContract {
  contract: Contract;
  /** As written: a revision, or `worktree`. */
  baseline?: string | undefined;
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

export interface ContractFlags {
  goal?: string;
  kind?: string;
  acceptance?: string[];
  constraint?: string[];
  scope?: string[];
  sensitive?: string[];
  baseline?: string;
}

export function contractFromFlags(flags: ContractFlags): DeclaredContract {
  if (!flags.goal?.trim()) throw new GuardError('usage', 'A session needs a goal.', 'Give --goal TEXT, or --contract FILE.');
  const kind = (flags.kind?.toLowerCase() ?? 'discovery') as TaskKind;
  if (!TASK_KINDS.includes(kind)) {
    const close = nearest(kind, [...TASK_KINDS]);
    throw new GuardError(
      'usage',
      `Unknown kind: ${flags.kind}`,
      close ? `Did you mean --kind ${close}?` : `Use one of: ${TASK_KINDS.join(', ')}.`,
    );
  }
  for (const flag of ['acceptance', 'constraint', 'scope', 'sensitive'] as const) {
    if (flags[flag]?.some((text) => text.trim() === ''))
      throw new GuardError('usage', `--${flag} is empty.`, 'Give it some text, or leave it out.');
  }
  const contract: Contract = {
    ...DISCOVERY,
    kind,
    goal: flags.goal,
    acceptance: (flags.acceptance ?? []).map((statement, index) => ({ id: `ac-${index + 1}`, statement, require: [] })),
    constraints: flags.constraint ?? [],
    scope: { expected: flags.scope ?? [], sensitive: flags.sensitive ?? [] },
  };
  return { contract, baseline: flags.baseline };
}

/** `name` is the path as the user gave it. */
export async function readContract(path: string, name: string): Promise<DeclaredContract> {
  const text = readText(path);
  if (text === undefined)
    throw new GuardError('invalid-contract', `There is no contract file ${name}.`, 'Give the path of a YAML contract.');
  const { readDocument } = await import('./document.ts');
  const file = readDocument(text, name, 'invalid-contract', validateContract);
  const acceptance = (file.acceptance ?? []).map(({ id, statement, evidence }, index) => ({
    id: id?.trim() ?? `ac-${index + 1}`,
    statement: statement.trim(),
    require: (evidence?.require ?? []).map(({ test, check }): Requirement =>
      test === undefined ? { check: check!.trim() } : { test: test.trim() },
    ),
    ...(evidence?.not_applicable ? { notApplicable: { reason: evidence.not_applicable, needsApproval: false } } : {}),
  }));
  const clash = acceptance.find(
    ({ id }, index) => id === 'reproduction' || acceptance.findIndex((other) => other.id === id) < index,
  );
  if (clash)
    throw new GuardError(
      'invalid-contract',
      `${name}: the criterion id ${clash.id} is taken.`,
      'Give each criterion an id of its own.',
    );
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
  };
  return { contract, baseline: file.session.baseline?.trim() };
}
