// What the commands that open, change and close a session print.
import { constraintStates, MIGRATION_STEPS, type Unfinished } from '@oguard/contract';
import type { Abandoned, Amended, AskedException, Bound, Finished, Started } from '@oguard/engine';
import type { Session } from '@oguard/model';
import { requestLine, sessionLines } from '@oguard/report';
import { unique } from '@oguard/util';

const MOST_FINDINGS = 20;

/** The fields that every command about a session prints. */
export function sessionDocument({ id, contract, baseline, branch }: Session): object {
  return {
    session: id,
    kind: contract.kind,
    goal: contract.goal,
    baseline: baseline.commit,
    branch,
    acceptance: contract.acceptance.map(({ id: criterion, statement, require }) => ({ id: criterion, statement, require })),
    scope: contract.scope,
    constraints: constraintStates(contract),
    invariants: contract.invariants,
    inferred: contract.inferred ?? [],
    metric: contract.metric,
    ...Object.fromEntries(MIGRATION_STEPS.map((step) => [step, contract[step]])),
    conclusion: contract.conclusion,
    loosened_by_restart: contract.loosenedByRestart,
  };
}

const undefinedLines = (names: string[]): string[] =>
  names.map((name) => `The check ${name} is not defined, and stays unknown until .oguard/policy.yaml defines it.`);

const blockedBy = (left: Unfinished | undefined): string[] => unique(left?.blocks.map(({ rule_id }) => rule_id) ?? []);

/** What a session that was not finished leaves behind, for the user to be told. */
const leftDocument = (left: Unfinished | undefined): Record<string, string[]> => ({
  left_blocked: blockedBy(left),
  carried_over: left?.open ?? [],
});

const leftLines = (left: Unfinished | undefined): string[] => [
  ...(blockedBy(left).length > 0 ? [`Tell the user that it was left with blocks: ${blockedBy(left).join(', ')}.`] : []),
  ...(left?.open.length ? [`These findings carry over while they hold: ${left.open.join(', ')}.`] : []),
];

export const startDocument = ({ session, undefinedChecks, replaced, unfinished }: Started): object => ({
  ...sessionDocument(session),
  undefined_checks: undefinedChecks,
  replaced: replaced?.id ?? null,
  ...leftDocument(unfinished),
});

const replacedLines = ({ replaced, unfinished }: Started): string[] =>
  replaced ? [`Closed ${replaced.id}: ${replaced.contract.goal}`, ...leftLines(unfinished)] : [];

export const startText = (started: Started): string =>
  [
    ...replacedLines(started),
    ...sessionLines(started.session),
    ...undefinedLines(started.undefinedChecks),
    'After each edit, run: oguard check',
  ].join('\n');

/** Nothing that the caller has just typed, and no empty list. */
export function quietStartDocument({ session: { id, contract }, undefinedChecks, replaced, unfinished }: Started): object {
  const lists = {
    undefined_checks: undefinedChecks,
    loosened_by_restart: contract.loosenedByRestart,
    ...leftDocument(unfinished),
  };
  return {
    session: id,
    kind: contract.inferred?.includes('kind') ? contract.kind : undefined,
    replaced: replaced?.id,
    ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list?.length)),
  };
}

export const quietStartText = (started: Started): string =>
  [
    ...replacedLines(started),
    `Opened ${started.session.id}: ${started.session.contract.kind}`,
    ...undefinedLines(started.undefinedChecks),
  ].join('\n');

export const proveDocument = ({ id, session, undefinedChecks }: Bound): object => ({
  id,
  ...sessionDocument(session),
  undefined_checks: undefinedChecks,
});

export const proveText = ({ id, session, undefinedChecks }: Bound): string =>
  [...sessionLines(session), ...undefinedLines(undefinedChecks), `Bound to ${id}. To run it: oguard check`].join('\n');

export function amendDocument({ id, session, applied, request, undefinedChecks }: Amended): object {
  const state = request ? (request.decision ?? 'pending') : 'applied';
  return {
    id,
    state,
    needs_approval: state === 'pending',
    applied,
    asked: request?.summary ?? null,
    ...sessionDocument(session),
    undefined_checks: undefinedChecks,
  };
}

export const amendText = ({ session, applied, request, undefinedChecks }: Amended): string =>
  [
    ...sessionLines(session),
    ...undefinedLines(undefinedChecks),
    ...(applied.length > 0 ? [`Applied: ${applied.join('; ')}`] : []),
    ...(request ? [requestLine(request)] : []),
  ].join('\n');

export function exceptDocument({ sessionId, request, exception }: AskedException): object {
  const state = request.decision ?? 'pending';
  return { id: request.id, state, needs_approval: state === 'pending', session: sessionId, ...exception };
}

export const exceptText = ({ request, findings }: AskedException): string =>
  [
    requestLine(request),
    ...findings.slice(0, MOST_FINDINGS).map(({ file, line, message }) => `  ${file}:${line}  ${message}`),
  ].join('\n');

export const finishLine = ({ sessionId, state }: Finished): string =>
  state === 'open' ? `${sessionId} stays open.` : `Finished ${sessionId}.`;

export const abandonDocument = ({ sessionId, unfinished }: Abandoned): object => ({
  session: sessionId,
  state: 'abandoned',
  ...leftDocument(unfinished),
});

export const abandonText = ({ sessionId, unfinished }: Abandoned): string =>
  [`Abandoned ${sessionId}. Its objective is not proven.`, ...leftLines(unfinished)].join('\n');
