import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { giveRecorderOrders, readCaptures } from '@oguard/javascript';
import type { RunEvidence, RunSpec } from '@oguard/model';
import {
  LARGEST_REPORT_MB,
  readText,
  removeDir,
  removeRunnerFolders,
  runnerFoldersList,
  runShell,
  withPackages,
} from '@oguard/os';
import { ranOutOfDisk } from './disk.ts';
import { beginObserving } from './observing.ts';
import { portable } from './portable.ts';
import { journalIn, prepare } from './prepare.ts';
import { Progress } from './progress.ts';

const REQUIRES_TIMEOUT_MS = 30_000;
/** Linux may share the processor out by session first, and each command has a session of its own. */
const LOW_PRIORITY = '{ renice 19 -p $$; echo 19 > /proc/self/autogroup; } > /dev/null 2>&1; ';

export async function runCommand(spec: RunSpec, scratch: string, signal: AbortSignal): Promise<RunEvidence> {
  const reportPath = join(scratch, 'report.json');
  mkdirSync(scratch, { recursive: true });
  const { env, line } = prepare(spec, scratch);
  giveRecorderOrders(join(scratch, 'captures'), spec.recording);
  const options = { cwd: join(spec.dir, spec.cwd), env, signal, memoryMb: spec.memoryMb, offline: spec.offline };
  const started = performance.now();

  const precondition =
    spec.requires === undefined ? undefined : await runShell(spec.requires, { ...options, timeoutMs: REQUIRES_TIMEOUT_MS });
  const unmet = precondition?.exitCode === 0 ? undefined : precondition;
  const progress = new Progress(journalIn(scratch), spec.timeoutSeconds);
  signal.addEventListener('abort', () => progress.journal());
  const isOverdue = (printed: number): boolean => progress.isOverdue(printed);
  const observation = beginObserving(spec, scratch, env);
  const run =
    unmet ??
    (await runShell((spec.lowPriority ? LOW_PRIORITY : '') + withPackages(spec.dir, line), {
      ...options,
      env: { ...env, ...observation.env },
      isOverdue,
    }));
  const isOversize = (statSync(reportPath, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_REPORT_MB * 2 ** 20;
  const report = isOversize ? undefined : readText(reportPath);
  const endingOf = (): RunEvidence['ending'] => {
    if (unmet && unmet.ending !== 'cancelled') return 'unmet';
    if (run.ending !== 'exited') return run.ending;
    if (isOversize) return 'report';
    return run.exitCode !== 0 && ranOutOfDisk(spec.dir, [run.output, report ?? '']) ? 'disk' : 'exited';
  };
  const ending = endingOf();
  const recorded = ending === 'exited' ? readCaptures(join(scratch, 'captures'), spec.dir) : undefined;
  const observed = observation.finish();
  const journal = ending === 'exited' && report !== undefined ? '' : progress.journal();
  removeDir(scratch);
  removeRunnerFolders(runnerFoldersList(spec.home, scratch));
  return {
    ending,
    exitCode: run.exitCode,
    ...portable({ output: run.output, report, journal }, spec, { env, observed }),
    truncated: run.truncated,
    endless: progress.overdue === 'endless' || undefined,
    recorded,
    observed,
    moved: [],
    steady: true,
    durationMs: Math.round(performance.now() - started),
  };
}
