// Turns directives and promises in prose into obligations.
import { byText, clip, findingId } from '@oguard/util';
import type { PromiseContext } from '../context.ts';
import { diagnose, resolve } from '../diagnostics.ts';
import type { Shell } from '../keeping/commands.ts';
import type { Directive, Obligation, PromiseRecord } from '../record.ts';
import { readDirective } from './directive.ts';
import { kindsPromisedIn, splitBlocks } from './prose.ts';

const MOST_OPEN = 64;
const MOST_KEPT = 128;

/** What it takes to accept a promise. */
interface Hearing {
  now: number;
  /** Hides secrets. All text that is kept goes through it. */
  mask(this: void, text: string): string;
  commandsIn: Shell;
  timely?: boolean;
}

/** The shell parser is loaded only once there is a promise to hear. */
export async function hearingAt({ mask }: PromiseContext, now: number): Promise<Hearing> {
  return { now, mask, commandsIn: (await import('@oguard/shell')).commandsIn };
}

const isOpen = ({ cleared, deferred, source }: Obligation): boolean => source === 'directive' && !cleared && !deferred;

function add(
  record: PromiseRecord,
  source: Obligation['source'],
  directive: Directive,
  { now, timely }: Hearing,
): Obligation | undefined {
  const id = findingId(source, JSON.stringify(directive));
  const { obligations } = record;
  const known = obligations.find((each) => each.id === id);
  if (known) return known;
  if (source === 'directive' && obligations.filter(isOpen).length >= MOST_OPEN) return undefined;
  const spare = obligations.find(({ cleared }) => cleared) ?? obligations.find((each) => !isOpen(each));
  if (obligations.length >= MOST_KEPT) {
    obligations.splice(obligations.indexOf(spare!), 1);
    if (spare!.deferred)
      diagnose(record, 'obligation.limit', 'deferred', 'The oldest deferred promises are no longer listed.', now);
  }
  record.position++;
  obligations.push({ id, source, directive, promisedAt: now, timely, position: record.position });
  return obligations.at(-1);
}

/** A problem `isNews` unless its diagnostic was active already. */
type Taken = { obligation: Obligation } | { problem: string; isNews: boolean };

/** Takes one directive. A problem becomes a diagnostic. */
export function promise(record: PromiseRecord, json: string, hearing: Hearing): Taken {
  const { now, mask } = hearing;
  const refuse = (code: string, subject: string, problem: string): Taken => {
    // The same text is heard from the history and from the stop, and is one occurrence.
    const isKnown =
      code === 'directive.invalid' && record.diagnostics.some((each) => each.code === code && each.subject === subject);
    return {
      problem: mask(problem),
      isNews: !isKnown && diagnose(record, code, subject, mask(`A directive was not accepted. ${problem}`), now),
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

  const directive = asStored(read.directive, mask);
  const before = record.position;
  const obligation = add(record, 'directive', directive, hearing);
  if (!obligation) return refuse('obligation.limit', 'open', `${MOST_OPEN} promises are open already. Keep or defer some first.`);
  if (commands) obligation.words = identifyingWords(hearing.commandsIn(directive.evidence.command!));
  if (record.position > before) resolve(record, { code: 'directive.invalid' }, 'A valid directive followed.', now);
  return { obligation };
}

/** With secrets masked, and with sorted keys so that equal directives get one id. */
function asStored(directive: Directive, mask: Hearing['mask']): Directive {
  return JSON.parse(JSON.stringify(directive), (_key, value: unknown) => {
    if (typeof value === 'string') return mask(value).replace(/(?!\n)\p{Cc}/gu, ' ');
    const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
    return isObject ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => byText(a, b))) : value;
  }) as Directive;
}

/** Words that any run of the command has in its text, by which most other commands are told from it without parsing. */
const identifyingWords = (commands: ReturnType<Shell>): string[] =>
  commands
    .slice(-1)
    .flatMap(({ program, args }) => [program, ...args])
    .filter((word) => /^[\w./:=-]+$/.test(word) && !/^(run|run-script|test|t)$/.test(word));

const CLAIMS: Partial<Record<Directive['kind'], string>> = {
  test: 'run the tests',
  browser: 'look at it in a browser',
  build: 'run the build',
};

/** Takes the promises in visible text, and returns the problems that the agent has not been told of. */
export function hear(record: PromiseRecord, text: string, hearing: Hearing): string[] {
  const { blocks, prose } = splitBlocks(text);
  const problems = blocks
    .map((block) => promise(record, block, hearing))
    .flatMap((taken) => ('problem' in taken && taken.isNews ? [taken.problem] : []));
  // The sentence itself is part of the transcript, and is not kept.
  for (const kind of blocks.length > 0 ? [] : kindsPromisedIn(prose)) {
    const claim = `The agent said that it would ${CLAIMS[kind] ?? `run the ${kind}`}`;
    add(
      record,
      'heuristic',
      { version: 1, kind, claim, evidence: { tool: 'any' }, accept: [], blocking: 'none', confidence: 'low' },
      hearing,
    );
  }
  return problems;
}

export function defer(record: PromiseRecord, obligation: Obligation, reason: string, now: number): void {
  obligation.deferred = { at: now, reason: clip(reason, 300) };
  resolve(record, { subject: obligation.id }, `Deferred: ${obligation.deferred.reason}`, now);
}
