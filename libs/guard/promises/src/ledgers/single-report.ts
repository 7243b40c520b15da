// Imports one conversation's report from a JSON file. docs/promises.md gives the format.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Trees } from '@oguard/git';
import { parseJson, readText } from '@oguard/os';
import { quarantinePath } from '@oguard/store';
import { digest } from '@oguard/util';
import { diagnose } from '../diagnostics.ts';
import { readDirective } from '../directive.ts';
import { defer, promise } from '../promises.ts';
import { hearingAt } from './history.ts';
import type { Ledgers } from './ledgers.ts';

const FILE = 'report.json';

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
    /^(claude|codex|opencode|generic)$/.test(host) &&
    isText(session) &&
    Array.isArray(obligations) &&
    obligations.every(isObligation) &&
    Array.isArray(diagnostics) &&
    diagnostics.every((each) => isText(each?.code) && isText(each.message))
  );
}

/** Returns a problem that is left for the user. The same content is never imported twice, even if the file comes back. */
export async function importReport(ledgers: Ledgers, trees: Trees): Promise<string | undefined> {
  const { store } = ledgers;
  const path = join(store.dir, FILE);
  const text = readText(path);
  if (text === undefined) return undefined;
  const report = (parseJson(text) ?? {}) as Report;
  if (report.version > 1) return `A newer oguard wrote .oguard/state/${FILE}, and it is left as it is.`;
  const hearing = await hearingAt(trees.root, Date.now());
  store.transaction(() => {
    // Another process may have taken it meanwhile.
    if (readText(path) !== text) return;
    if (!isSound(report)) return renameSync(path, quarantinePath(store.dir, FILE));
    if (!store.ledgers.claimImport(digest(report))) return;
    ledgers.update(report.host, report.session.slice(0, 200), (entry) => {
      for (const { directive, state, reason } of report.obligations) {
        const taken = promise(entry, JSON.stringify(directive), hearing);
        if (!('obligation' in taken) || taken.obligation.promisedAt !== hearing.now) continue;
        if (state === 'cleared') taken.obligation.cleared = { at: hearing.now, tree: trees.worktree() };
        if (state === 'deferred') defer(entry, taken.obligation, hearing.mask(reason!), hearing.now);
      }
      for (const { code, message } of report.diagnostics ?? [])
        diagnose(entry, `imported.${code.slice(0, 60)}`, 'report', hearing.mask(message), hearing.now);
    });
  });
  try {
    renameSync(path, `${path}.imported`);
  } catch {
    // It was quarantined, or another process has moved it.
  }
  return undefined;
}
