// Binds evidence to a criterion.
import type { Contract, Criterion, Session } from '@oguard/model';
import { GuardError, nearest } from '@oguard/util';
import { usage } from './flags.ts';

export interface Binding {
  tests: string[];
  checks: string[];
  notApplicable?: string | undefined;
  untestable?: string | undefined;
  text?: string | undefined;
}

/** The contract with evidence bound to a criterion, in place of what an earlier `prove` bound. It asserts no result. */
export function bindEvidence(session: Session, current: Contract, id: string, binding: Binding, workHasBegun: boolean): Contract {
  const { contract } = session;
  const { tests, checks, notApplicable, untestable, text: conclusion } = binding;
  const ways = [tests.length + checks.length > 0, notApplicable !== undefined, untestable !== undefined].filter(Boolean).length;
  if ([...tests, ...checks, notApplicable, untestable, conclusion].some((text) => text?.trim() === ''))
    throw usage('A reference or a reason is empty.', 'Give it some text.');

  if (conclusion !== undefined || (id === 'conclusion' && current.kind === 'investigation' && ways === 0)) {
    if (id !== 'conclusion' || conclusion === undefined || ways > 0 || current.kind !== 'investigation')
      throw usage(
        '--text records the conclusion of an investigation, and goes with nothing else.',
        'oguard prove conclusion --text TEXT',
      );
    return { ...contract, conclusion };
  }
  if (id === 'reproduction') {
    if (current.kind !== 'bugfix')
      throw usage(
        `Only a bugfix has a reproduction, and this session is a ${current.kind}.`,
        'Bind evidence to a criterion instead.',
      );
    if (ways !== 1 || tests.length > 0 || checks.length > 1 || notApplicable) {
      throw usage(
        'A reproduction takes one --check ID, or --untestable REASON.',
        'A regression test needs no binding: `oguard check --mode final` finds it.',
      );
    }
    return { ...contract, reproduction: untestable === undefined ? { check: checks[0]! } : { untestable } };
  }

  const ids = current.acceptance.map((criterion) => criterion.id);
  if (!ids.includes(id)) {
    const close = nearest(id, ids);
    throw new GuardError(
      'unknown-criterion',
      `The session has no criterion ${id}.`,
      ids.length === 0
        ? 'Declare one with `oguard amend --acceptance TEXT`.'
        : `${close ? `Did you mean ${close}? ` : ''}Its criteria are: ${ids.join(', ')}.`,
    );
  }
  if (ways !== 1 || untestable)
    throw usage(
      'A criterion takes --test REF, --check ID or --not-applicable REASON.',
      `For example: oguard prove ${id} --test 'src/cart.test.ts::keeps the total'`,
    );
  // What the contract itself requires stays required.
  const declared = session.original.acceptance.find((criterion) => criterion.id === id)?.require ?? [];
  const bound = ({ statement }: Criterion): Criterion => ({
    id,
    statement,
    require: [...declared, ...tests.map((test) => ({ test })), ...checks.map((check) => ({ check }))],
    ...(notApplicable === undefined ? {} : { notApplicable: { reason: notApplicable, needsApproval: workHasBegun } }),
  });
  return {
    ...contract,
    acceptance: contract.acceptance.map((criterion) => (criterion.id === id ? bound(criterion) : criterion)),
  };
}
