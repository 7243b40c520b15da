// How obligations come to be.
import type { Directive, LedgerEntry, Obligation } from '@oguard/model';
import { byText, clip, findingId } from '@oguard/util';
import { tellingWords } from './commands.ts';
import { diagnose, resolve } from './diagnostics.ts';
import { readDirective } from './directive.ts';
import type { Shell } from './evidence.ts';
import { kindsPromisedIn, splitBlocks } from './prose.ts';

const MOST_OPEN = 64;
const MOST_KEPT = 128;
const MOST_CALLS = 100;

export interface Hearing {
  now: number;
  /** Hides secrets. All text that is kept goes through it. */
  mask(this: void, text: string): string;
  commandsIn: Shell;
  timely?: boolean;
}

export const blankEntry = (host: string, session: string, now: number): LedgerEntry => ({
  version: 1,
  host,
  session,
  firstSeen: now,
  lastSeen: now,
  seenFromStart: false,
  who: {},
  overrides: {},
  calls: [],
  position: 0,
  obligations: [],
  diagnostics: [],
});

/** Notes where calls stand in the history, so that one which began before a promise cannot clear it. */
export function noteCalls(entry: LedgerEntry, ids: string[]): void {
  for (const id of ids) if (!entry.calls.some(([known]) => known === id)) entry.calls.push([clip(id, 100), ++entry.position]);
  entry.calls.splice(0, entry.calls.length - MOST_CALLS);
}

const isOpen = ({ cleared, deferred, source }: Obligation): boolean => source === 'directive' && !cleared && !deferred;

function add(
  entry: LedgerEntry,
  source: Obligation['source'],
  directive: Directive,
  { now, timely }: Hearing,
): Obligation | undefined {
  const id = findingId(source, JSON.stringify(directive));
  const { obligations } = entry;
  const known = obligations.find((each) => each.id === id);
  if (known) return known;
  if (source === 'directive' && obligations.filter(isOpen).length >= MOST_OPEN) return undefined;
  const spare = obligations.find(({ cleared }) => cleared) ?? obligations.find((each) => !isOpen(each));
  if (obligations.length >= MOST_KEPT) {
    obligations.splice(obligations.indexOf(spare!), 1);
    if (spare!.deferred)
      diagnose(entry, 'obligation.limit', 'deferred', 'The oldest deferred promises are no longer listed.', now);
  }
  obligations.push({ id, source, directive, promisedAt: now, timely, position: ++entry.position });
  return obligations.at(-1);
}

/** Takes one directive. A problem becomes a diagnostic, and `isNews` unless that was active already. */
export function promise(
  entry: LedgerEntry,
  json: string,
  hearing: Hearing,
): { obligation: Obligation } | { problem: string; isNews: boolean } {
  const { now, mask } = hearing;
  const refuse = (code: string, subject: string, problem: string): ReturnType<typeof promise> => {
    // The same text is heard from the history and from the stop, and is one occurrence.
    const isKnown =
      code === 'directive.invalid' && entry.diagnostics.some((each) => each.code === code && each.subject === subject);
    return {
      problem: mask(problem),
      isNews: !isKnown && diagnose(entry, code, subject, mask(`A directive was not accepted. ${problem}`), now),
    };
  };
  const read = readDirective(json);
  const subject = findingId('directive', json.trim());
  if ('problem' in read) return refuse('directive.invalid', subject, read.problem);
  const { tool, command = '' } = read.directive.evidence;
  const commands = tool === 'shell' ? hearing.commandsIn(command) : undefined;
  if (commands && (commands.length === 0 || commands.some(({ statusHidden }) => statusHidden)))
    return refuse(
      'directive.invalid',
      subject,
      'evidence.command must be a command whose exit status shows. Join its parts with && alone.',
    );

  const directive = JSON.parse(JSON.stringify(read.directive), (_key, value: unknown) => {
    if (typeof value === 'string') return mask(value).replace(/(?!\n)\p{Cc}/gu, ' ');
    return typeof value === 'object' && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => byText(a, b)))
      : value;
  }) as Directive;
  const before = entry.position;
  const obligation = add(entry, 'directive', directive, hearing);
  if (!obligation) return refuse('obligation.limit', 'open', `${MOST_OPEN} promises are open already. Keep or defer some first.`);
  if (commands) obligation.words = tellingWords(hearing.commandsIn(directive.evidence.command!));
  if (entry.position > before) resolve(entry, { code: 'directive.invalid' }, 'A valid directive followed.', now);
  return { obligation };
}

const CLAIMS: Partial<Record<Directive['kind'], string>> = {
  test: 'run the tests',
  browser: 'look at it in a browser',
  build: 'run the build',
};

/** Takes the promises in visible text, and returns the problems that the agent has not been told of. */
export function hear(entry: LedgerEntry, text: string, hearing: Hearing): string[] {
  const { blocks, prose } = splitBlocks(text);
  const problems = blocks
    .map((block) => promise(entry, block, hearing))
    .flatMap((taken) => ('problem' in taken && taken.isNews ? [taken.problem] : []));
  // The sentence itself is part of the transcript, and is not kept.
  for (const kind of blocks.length > 0 ? [] : kindsPromisedIn(prose)) {
    const claim = `The agent said that it would ${CLAIMS[kind] ?? `run the ${kind}`}`;
    add(
      entry,
      'heuristic',
      { version: 1, kind, claim, evidence: { tool: 'any' }, accept: [], blocking: 'none', confidence: 'low' },
      hearing,
    );
  }
  return problems;
}

export function defer(entry: LedgerEntry, obligation: Obligation, reason: string, now: number): void {
  obligation.deferred = { at: now, reason: clip(reason, 300) };
  resolve(entry, { subject: obligation.id }, `Deferred: ${obligation.deferred.reason}`, now);
}
