// Keeps Vitest's config and transformed modules for all the trials of an experiment. Each file gets a new process or thread,
// but for reloads.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cores, readJson } from '@oguard/os';
import type { TestReport } from '../../../checks/tests/report.ts';
import { permitStay, withReloads } from '../../../experiments/keeper.ts';
import { probesHere } from '../../../experiments/probes.ts';
import { patternFor, type Trial } from '../../../experiments/protocol.ts';
import { serveTrials, shareCompiledCode } from '../../../experiments/serve.ts';
import { createVitest, manifestPath, type Project } from '../instance.ts';
import { Reporter, type Task } from '../reporter.ts';
import { SpareWorkers } from '../spare-workers.ts';

const isVitest3 = (readJson(manifestPath) as { version: string }).version.startsWith('3.');

const BEGIN_FILE = 'globalThis.process.__oguardProbes().beginFile(globalThis.__vitest_worker__.filepath);';
/** Node keeps what is required, while Vitest drops what is imported before each load. */
const BEGIN_LOAD = `
import { createRequire } from 'node:module';
import { vi } from 'vitest';

const script = ${JSON.stringify(fileURLToPath(new URL('vitest-reloads.cjs', import.meta.url)))};
await createRequire(script)(script).beginLoad(vi, ${isVitest3 ? "(await import('vitest/workers')).runBaseTests" : 'undefined'});
`;

/** It tells the probes which test is running. It is written into the copy, where it finds the repository's own Vitest. */
const setupWith = (beginning: string): string => `
import { beforeEach } from 'vitest';
${beginning}
const probes = globalThis.process.__oguardProbes();
const titlesOf = (task) => (task && !task.filepath ? [...titlesOf(task.suite), task.name] : []);
const skipRest = (task) => (task.tasks ? task.tasks.forEach(skipRest) : task.result || (task.mode = 'skip'));

// A worker is killed, and so would not save what it has compiled.
globalThis.process.getBuiltinModule?.('node:module').flushCompileCache?.();
beforeEach(({ task, onTestFailed }) => {
  const isLastTry = !task.retry && !task.repeats && !task.fails;
  if (isLastTry) onTestFailed(() => void (probes.bailsAfter(titlesOf(task)) && skipRest(task.file)));
  probes.beginTest(titlesOf(task));
  return () => probes.endTest(titlesOf(task));
});
`;

class TrialReporter extends Reporter {
  report: TestReport | undefined;
  private trial!: Trial;
  private isPermitted = false;
  /** The first load to end since the last reply. */
  private ended: Task | undefined;

  begin(trial: Trial): void {
    this.trial = trial;
    this.isPermitted = false;
    this.report = this.ended = undefined;
  }

  override onPathsCollected(paths: string[] = []): void {
    super.onPathsCollected(paths);
    this.isPermitted = mayReload && this.trial.stays === true && paths.length === 1;
    if (this.isPermitted) permitStay(this.trial);
  }

  override onTaskUpdate(packs: Parameters<Reporter['onTaskUpdate']>[0]): void | Promise<void> {
    this.ended ??= this.endedBy(packs)[0];
    return super.onTaskUpdate(packs);
  }

  /** In a reload, an error outside any test may stem from an earlier load. */
  takeLoad({ isReload }: Trial): TestReport {
    const { files, errors } = this.reportSoFar(this.ended ? [this.ended] : []);
    this.ended = undefined;
    return { files, errors: isReload ? [] : errors };
  }

  /** Where a second load could not begin, its failure is none of the file's. */
  protected deliver(found: TestReport): void {
    this.report = this.isPermitted && this.ended ? { ...found, files: this.reportSoFar([this.ended]).files } : found;
  }
}

function addSetup({ config }: Project): void {
  const path = join(config.root, '.oguard-setup.mjs');
  // Another runner of this experiment may be reading it.
  if (!existsSync(path)) writeFileSync(path, setupWith(mayReload ? BEGIN_LOAD : BEGIN_FILE));
  config.setupFiles = [path, ...(config.setupFiles as string[])];
  if (config.typecheck) config.typecheck.enabled = false;
}

/** Files that share their modules would hide from each other what runs as those load. A `vm` pool shares none. */
function isolate({ config }: Project): void {
  if (!String(config.pool).startsWith('vm')) config.isolate = true;
  for (const options of [config.poolOptions?.forks, config.poolOptions?.threads]) if (options) options.isolate = true;
}

shareCompiledCode();
if (cores() > 1) new SpareWorkers(true);
const reporter = new TrialReporter();
const { vitest } = await createVitest(process.argv.slice(2), { reporters: [reporter] });
/** Only these pools give a worker's next file new modules. */
const mayReload = vitest.projects.every(
  ({ config }) => /^(forks|threads)$/.test(String(config.pool)) && !config.poolMatchGlobs?.length,
);
vitest.projects.forEach(addSetup);
[vitest, ...vitest.projects].forEach(isolate);
// The repository's own setup files may load the changed code, so they must wait for ours.
for (const { config } of [vitest, ...vitest.projects]) Object.assign(config.sequence as object, { setupFiles: 'list' });
if ([vitest, ...vitest.projects].some(({ config }) => [config.globalSetup ?? []].flat().length > 0)) probesHere().claim('setup');
const ownPatterns = new Map([vitest, ...vitest.projects].map(({ config }) => [config, config.testNamePattern]));

async function run(trial: Trial): Promise<TestReport | undefined> {
  // A worker that may stay sets the pattern itself, for each load.
  const only = trial.stays ? undefined : trial.only;
  for (const [config, own] of ownPatterns) config.testNamePattern = only ? new RegExp(patternFor(only)) : own;
  if (trial.isReload && !mayReload) return undefined;
  reporter.begin(trial);
  await vitest.start(trial.files);
  return reporter.report;
}

await serveTrials(withReloads(run, (trial) => reporter.takeLoad(trial)));
