// Whether a tool's result keeps a promise.
import type { ToolResult, ToolUse, TreeId } from '@oguard/model';
import { findingId } from '@oguard/util';
import { diagnose, resolve } from '../diagnostics.ts';
import type { Obligation, PromiseRecord } from '../record.ts';
import { compare, type Shell } from './commands.ts';
import { holds } from './predicates.ts';
import { GUESSES, mayConcern } from './quick-match.ts';

export interface Call {
  id: string | undefined;
  tool: ToolUse;
  result(): ToolResult;
  /** What the hooks saw of it before: when it began, and whether its result had come already. */
  history(): { startedAt: number | undefined; replayed: boolean };
  /** When the conversation last edited by another call, and whether this one did. */
  editedAt: number;
  edits: boolean;
  tree(): TreeId;
  root: string;
  now: number;
  mask(this: void, text: string): string;
  commandsIn: Shell;
}

/** Undefined when the call is about something else; `true` when it is the promised one; otherwise why it does not count. */
function identify({ source, directive: { kind, evidence, accept } }: Obligation, call: Call): true | string | undefined {
  const { tool, root } = call;
  if (source === 'heuristic') {
    if (tool.kind !== 'shell') return (kind === 'browser' && /browser|playwright|puppeteer|chrome/i.test(tool.name)) || undefined;
    const runs = call
      .commandsIn(tool.command)
      .filter(
        ({ program, statusHidden }) =>
          !statusHidden && !/^(echo|printf|cat|ls|grep|rg|git|test|sed|find|cd|rm|mkdir)$/.test(program),
      );
    return runs.some(({ program, args }) => GUESSES[kind]?.test([program, ...args].join(' '))) || undefined;
  }
  if (evidence.tool.startsWith('mcp:')) {
    const plain = (name: string): string => name.replace(/^mcp(__|:)/, '').replace(/__|\W/g, '_');
    return (tool.kind === 'other' && plain(tool.name) === plain(evidence.tool)) || undefined;
  }
  if (tool.kind !== evidence.tool) return undefined;
  if (tool.kind !== 'shell')
    return evidence.command === undefined || `/${tool.path}`.endsWith(`/${evidence.command.replace(/^\.?\//, '')}`) || undefined;
  const alone =
    call.edits ||
    accept.some((each) =>
      each.predicate === 'exit_code' ? each.equals !== 0 : each.predicate !== 'tool_succeeded' || each.equals === false,
    );
  return compare(evidence.command!, { command: call.mask(tool.command), root, alone }, call.commandsIn);
}

function isEarlier(record: PromiseRecord, obligation: Obligation, call: Call): boolean {
  const { startedAt = Infinity, replayed } = call.history();
  const position = record.calls.find(([id]) => id === call.id)?.[1] ?? Infinity;
  const isSame = call.id !== undefined && obligation.cleared?.call === call.id;
  return (
    replayed || isSame || position < obligation.position || (obligation.timely === true && startedAt < obligation.promisedAt)
  );
}

/** Why a result of the promised call falls short. `refutes` when it is known, and against the promise. */
function shortfallOf({ directive: { accept } }: Obligation, call: Call): { why: string; refutes?: boolean } | undefined {
  const result = call.result();
  if (call.tool.kind === 'shell' && call.tool.background) return { why: 'it was only started, in the background' };
  if (result.succeeded === undefined) return { why: 'the host did not say how it ended' };
  const failed = accept.find((predicate) => !holds(predicate, result, call.mask));
  if (failed) return { why: `${failed.predicate} did not hold`, refutes: true };
  if (!result.succeeded && !accept.some(({ predicate }) => predicate === 'exit_code' || predicate === 'tool_succeeded'))
    return { why: 'it failed', refutes: true };
  return call.editedAt > (call.history().startedAt ?? Infinity) ? { why: 'files were edited while it ran' } : undefined;
}

/** Clears what a result keeps, and opens again what it refutes. Returns what the agent should hear of a run that did not count. */
export function weigh(record: PromiseRecord, call: Call): string[] {
  const { now } = call;
  return record.obligations.flatMap((obligation) => {
    const identity = mayConcern(obligation, call.tool) ? identify(obligation, call) : undefined;
    if (identity === undefined || isEarlier(record, obligation, call)) return [];
    const shortfall = identity === true ? shortfallOf(obligation, call) : { why: identity };
    if (!shortfall) {
      obligation.cleared = { at: now, call: call.id, tree: call.tree(), outputDigest: findingId('output', call.result().output) };
      delete obligation.deferred;
      resolve(record, { subject: obligation.id }, 'A result of the promised check cleared it.', now);
      return [];
    }
    if (shortfall.refutes) delete obligation.cleared;
    if (obligation.source === 'heuristic') return [];
    const message = `A run did not keep the promise "${obligation.directive.claim}", as ${shortfall.why}.`;
    return diagnose(record, 'evidence.rejected', obligation.id, message, now) && !shortfall.refutes ? [message] : [];
  });
}
