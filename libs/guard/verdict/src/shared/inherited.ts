// A failure that the baseline has too is not the change's fault, and proves nothing about it.
import { causeOf, steadyMessage } from '@oguard/common';
import type { CheckOutcome, Failure } from '@oguard/model';
import { counted, groupBy, listed, unique } from '@oguard/util';
import type { Facts, UnseenCode } from '../facts/facts.ts';
import { inheritedFailuresOf } from './outcomes.ts';

interface InheritedFailure {
  outcome: CheckOutcome;
  failure: Failure;
}

export type InheritedFailures = [InheritedFailure, ...InheritedFailure[]];

export interface InheritedCause {
  /** The cause, without what varies between runs. */
  identity: string;
  failures: InheritedFailures;
  /** The changed code that no test runs because of it. */
  unseen: UnseenCode[];
}

/** The commonest first. */
export function inheritedCauses(facts: Facts<'checkOutcomes' | 'proofs' | 'unseenCode'>): InheritedCause[] {
  // A proof that is missing because its check fails has a finding of its own.
  const reported = new Set(
    facts.proofs.flatMap(({ state, what, witness }) =>
      state === 'missing' && what !== 'new-behaviour' && witness ? witness.check.id : [],
    ),
  );
  const all = facts.checkOutcomes
    .filter(({ check }) => check.command.kind === 'test' || !reported.has(check.id))
    .flatMap((outcome) => inheritedFailuresOf(outcome).map((failure) => ({ outcome, failure })));
  const causes = [...groupBy(all, ({ failure }) => steadyMessage(causeOf(failure)))]
    .map(([identity, failures]) => ({ identity, failures }))
    .toSorted((a, b) => b.failures.length - a.failures.length);
  const unseen = groupBy(
    facts.unseenCode,
    ({ failing }) => causes.find(({ failures }) => failures.some(({ outcome }) => failing.includes(outcome)))!.identity,
  );
  return causes.map((cause) => ({ ...cause, unseen: unseen.get(cause.identity) ?? [] }));
}

function nameOf({ outcome: { check }, failure }: InheritedFailure): string {
  const file = check.files[0] ?? check.id;
  return failure.title === undefined ? file : `${file}::${failure.title}`;
}

/** The start of a sentence, such as "3 tests fail". */
export function whoFails(failures: InheritedFailures): string {
  const names = unique(failures.map(nameOf));
  if (names.length > 1) return `${counted(names.length, failures.every(({ failure }) => failure.title) ? 'test' : 'check')} fail`;
  const { title } = failures[0].failure;
  return `${title === undefined ? names[0] : `The test "${title}"`} fails`;
}

export const provesNothing = (failures: InheritedFailures): string =>
  `A failure on both sides proves nothing about the change: ${listed(unique(failures.map(nameOf)))}.`;
