// Imports one conversation's report from a JSON file.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson, readText } from '@oguard/os';
import { quarantinePath } from '@oguard/store';
import { AGENT_PROGRAMS, digest } from '@oguard/util';
import type { PromiseContext } from './context.ts';
import { diagnose } from './diagnostics.ts';
import { readDirective } from './making/directive.ts';
import { defer, hearingAt, promise } from './making/obligations.ts';
import { updateRecord } from './storage.ts';

const FILE = 'report.json';
/** A conversation of any other program is given as `generic`. */
const HOST_NAMES = [...AGENT_PROGRAMS, 'generic'];

interface Report {
  version: number;
  host: string;
  session: string;
  obligations: { directive: unknown; state?: string; reason?: string }[];
  diagnostics?: { code: string; message: string }[];
}

const isText = (value: unknown): boolean => typeof value === 'string' && value !== '';

function isSound({ version, host, session, obligations, diagnostics = [] }: Report): boolean {
  const isObligation = (each: Report['obligations'][number] | null): boolean =>
    each !== null &&
    'directive' in readDirective(JSON.stringify(each.directive ?? null)) &&
    (each.state === 'deferred' ? isText(each.reason) : /^(open|cleared)$/.test(each.state ?? 'open'));
  return (
    version === 1 &&
    HOST_NAMES.includes(host) &&
    isText(session) &&
    Array.isArray(obligations) &&
    obligations.every(isObligation) &&
    Array.isArray(diagnostics) &&
    diagnostics.every((each) => isText(each?.code) && isText(each.message))
  );
}

/** Returns a problem that is left for the user. The same content is never imported twice, even if the file comes back. */
export async function importReport(context: PromiseContext): Promise<string | undefined> {
  const { store } = context;
  const path = join(store.dir, FILE);
  const text = readText(path);
  if (text === undefined) return undefined;
  const report = (parseJson(text) ?? {}) as Report;
  if (report.version > 1) return `A newer oguard wrote .oguard/state/${FILE}, and it is left as it is.`;
  const hearing = await hearingAt(context, Date.now());
  store.transaction(() => {
    // Another process may have taken it meanwhile.
    if (readText(path) !== text) return;
    if (!isSound(report)) return renameSync(path, quarantinePath(store.dir, FILE));
    if (!store.promises.claimImport(digest(report))) return;
    updateRecord(store, { host: report.host, conversationId: report.session.slice(0, 200) }, (record) => {
      for (const { directive, state, reason } of report.obligations) {
        const taken = promise(record, JSON.stringify(directive), hearing);
        if (!('obligation' in taken) || taken.obligation.promisedAt !== hearing.now) continue;
        if (state === 'cleared') taken.obligation.cleared = { at: hearing.now, tree: context.trees.worktree() };
        if (state === 'deferred') defer(record, taken.obligation, hearing.mask(reason!), hearing.now);
      }
      for (const { code, message } of report.diagnostics ?? [])
        diagnose(record, `imported.${code.slice(0, 60)}`, 'report', hearing.mask(message), hearing.now);
    });
  });
  try {
    renameSync(path, `${path}.imported`);
  } catch {
    // It was quarantined, or another process has moved it.
  }
  return undefined;
}
