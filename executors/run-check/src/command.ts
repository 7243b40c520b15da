import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { RunEvidence, RunSpec } from '@oguard/model';
import { readCaptures } from '@oguard/records';
import { parseJson, readText, removeDir, runShell, withPackages } from '@oguard/system';
import { prepare } from './prepare.ts';

const REQUIRES_TIMEOUT_MS = 30_000;

export async function runCommand(spec: RunSpec, scratch: string, signal: AbortSignal): Promise<RunEvidence> {
  const cwd = join(spec.dir, spec.cwd);
  const reportPath = join(scratch, 'report.json');
  mkdirSync(scratch, { recursive: true });
  const { env, line, portable } = prepare(spec, scratch);
  const started = performance.now();

  const precondition =
    spec.requires === undefined ? undefined : await runShell(spec.requires, { cwd, env, signal, timeoutMs: REQUIRES_TIMEOUT_MS });
  const unmet = precondition?.exitCode === 0 ? undefined : precondition;
  const run =
    unmet ?? (await runShell(withPackages(spec.dir, line), { cwd, env, signal, timeoutMs: spec.timeoutSeconds * 1000 }));
  const report = readText(reportPath);
  const executed = run.ending === 'exited' ? readCaptures(join(scratch, 'captures'), spec.dir) : undefined;
  removeDir(scratch);
  return {
    ending: unmet && unmet.ending !== 'cancelled' ? 'unmet' : run.ending,
    exitCode: run.exitCode,
    output: portable(stripVTControlCharacters(run.output)),
    truncated: run.truncated,
    // A report that was cut short is no report.
    ...(report !== undefined && parseJson(report) !== undefined ? { report: portable(report) } : {}),
    executed,
    moved: [],
    steady: true,
    durationMs: Math.round(performance.now() - started),
  };
}
