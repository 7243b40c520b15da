// A line for each hook call. It gives the hooks' latency, and tells when a tool began and whether its result is a replay.
import { existsSync } from 'node:fs';
import { stateDirOf } from '@oguard/os';
import { groupBy } from '@oguard/util';
import { append, recordsIn } from './log-file.ts';

const LOG = 'hook-calls.log';

interface HookCall {
  at: number;
  ms: number;
  event: string;
  /** The conversation's key and the host's id for a tool call. */
  call?: string | undefined;
}

export function logCall(root: string, event: string, call: string | undefined): void {
  const record: HookCall = { at: Date.now(), ms: Math.round(1000 * process.uptime()), event, call };
  if (existsSync(stateDirOf(root))) append(stateDirOf(root), LOG, record);
}

export function callHistory(root: string, call: string | undefined): { startedAt: number | undefined; replayed: boolean } {
  const calls = call === undefined ? [] : recordsIn<HookCall>(stateDirOf(root), LOG, JSON.stringify(call));
  return {
    startedAt: calls.find(({ event }) => event === 'tool.before')?.at,
    replayed: calls.some(({ event }) => event === 'tool.after'),
  };
}

/** By event, from the start of the hook's process to its answer. */
export function latencySince(root: string, since: number): Record<string, { calls: number; median_ms: number; p95_ms: number }> {
  const byEvent = groupBy(
    recordsIn<HookCall>(stateDirOf(root), LOG).filter(({ at }) => at >= since),
    ({ event }) => event,
  );
  return Object.fromEntries(
    Array.from(byEvent, ([event, calls]) => {
      const times = calls.map(({ ms }) => ms).toSorted((a, b) => a - b);
      return [
        event,
        { calls: times.length, median_ms: times[times.length >> 1]!, p95_ms: times[Math.floor(0.95 * times.length)]! },
      ];
    }),
  );
}
