import { coverageLine, type SessionStatus, type Status } from '@oguard/engine';
import { whoLine, whoOf } from '@oguard/hosts';
import type { Verdict } from '@oguard/model';
import type { ConversationStatus } from '@oguard/promises';
import { requestLine, sessionLines } from '@oguard/report';
import { counted } from '@oguard/util';
import { backgroundLines } from './background.ts';
import { sessionDocument } from './session.ts';

const MOST_FINDINGS = 10;

export const statusDocument = ({ conversations, active, finished, suspended, hooks, problems, running }: Status): object => ({
  conversations: conversations.map((each, place) => conversationDocument(each, place === 0)),
  ...(active ? activeDocument(active) : { session: null }),
  ...(finished && { last_verdict: verdictSummary(finished.verdict, false) }),
  suspended,
  hooks,
  state_problems: problems,
  running,
});

const conversationDocument = (
  { host, id, record, receipt, obligations, diagnostics }: ConversationStatus,
  inFull: boolean,
): object => ({
  ...whoOf(record),
  status: receipt.status,
  coverage: receipt.coverage,
  blockers: receipt.blockers.length,
  last_seen: new Date(record.lastSeen).toISOString(),
  host,
  id,
  ...(inFull ? { obligations, diagnostics } : {}),
});

const verdictSummary = ({ status, mode, complete, violations }: Verdict, stale: boolean): object => ({
  status,
  mode,
  complete,
  stale,
  violations: violations
    .slice(0, MOST_FINDINGS)
    .map(({ id, rule_id, severity, file, line, message }) => ({ id, rule_id, severity, file, line, message })),
});

function activeDocument({ session, requests, log, verdict, stale, acceptance }: SessionStatus): object {
  const { kind, goal, scope } = session.original;
  return {
    ...sessionDocument(session),
    original: { kind, goal, scope, acceptance: session.original.acceptance.map(({ id, statement }) => ({ id, statement })) },
    requests: requests.map(({ id, summary, decision, ...request }) => ({
      id,
      type: 'exception' in request ? 'exception' : 'amendment',
      summary,
      state: decision ?? 'pending',
    })),
    log: log.map(({ at, type, detail }) => ({ at: new Date(at).toISOString(), type, ...detail })),
    acceptance,
    last_verdict: verdict ? verdictSummary(verdict, stale) : null,
  };
}

export function statusText({ conversations, active, finished, suspended, hooks, problems, running }: Status): string {
  const [latest, ...earlier] = conversations.map(conversationLine);
  const runningLines = backgroundLines(running);
  return [
    ...(latest ? [latest] : []),
    ...(finished ? [`Finished with a ${finished.verdict.status}: ${finished.session.contract.goal}`] : []),
    ...(active ? activeLines(active) : ['No session is open on this branch. Open one with: oguard start --goal TEXT']),
    ...(runningLines.length > 0 ? ['Under way, until it ends or you run `oguard cancel`:', ...runningLines] : []),
    ...earlier.map((line) => `Earlier: ${line}`),
    ...problems,
    ...suspended.map(({ branch, goal }) => `Suspended on ${branch ?? 'a detached HEAD'}: ${goal}`),
    ...(hooks.coverage === 'reduced' ? [coverageLine(hooks)] : []),
  ].join('\n');
}

function conversationLine({ id, record, receipt }: ConversationStatus): string {
  const lastSeen = new Date(record.lastSeen).toISOString().slice(0, 16).replace('T', ' ');
  const promises = receipt.promised ? `promises ${receipt.status}, ` : '';
  return `${whoLine(record)}: ${promises}last seen ${lastSeen} UTC (${id})`;
}

function activeLines({ session, requests, log, verdict, stale, acceptance }: SessionStatus): string[] {
  const { kind, goal } = session.original;
  const lines = [
    ...sessionLines(session, (criterion) => ` (${acceptance.find(({ id }) => id === criterion.id)!.state})`),
    ...(log.some(({ type }) => type === 'amended') ? [`First declared as a ${kind}: ${goal}`] : []),
    ...requests.map(requestLine),
  ];
  if (!verdict) return [...lines, 'Not checked yet.'];
  const { status, mode, violations } = verdict;
  return [
    ...lines,
    `Last verdict: ${status} in ${mode} mode, with ${counted(violations.length, 'finding')}${stale ? '. It is out of date; run: oguard check' : ''}`,
    ...violations
      .slice(0, MOST_FINDINGS)
      .map(({ severity, rule_id, file, line, message }) => `  ${severity} ${rule_id}  ${file}:${line}  ${message}`),
  ];
}
