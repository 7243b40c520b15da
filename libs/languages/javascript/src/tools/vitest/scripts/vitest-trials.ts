// Keeps Vitest's config and transformed modules for all the trials of an experiment. Each file still gets a new process or thread.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cores } from '@oguard/os';
import type { TestReport } from '../../../checks/tests/report.ts';
import { probesHere } from '../../../experiments/probes.ts';
import { patternFor } from '../../../experiments/protocol.ts';
import { serveTrials, shareCompiledCode } from '../../../experiments/serve.ts';
import { createVitest, type Project } from '../instance.ts';
import { Reporter } from '../reporter.ts';
import { SpareWorkers } from '../spare-workers.ts';

/** It tells the probes which test is running. It is written into the copy, where it finds the repository's own Vitest. */
const SETUP = `
import { beforeEach } from 'vitest';

const probes = globalThis.process.__oguardProbes();
const titlesOf = (task) => (task && !task.filepath ? [...titlesOf(task.suite), task.name] : []);
const skipRest = (task) => (task.tasks ? task.tasks.forEach(skipRest) : task.result || (task.mode = 'skip'));

// A worker is killed, and so would not save what it has compiled.
globalThis.process.getBuiltinModule?.('node:module').flushCompileCache?.();
probes.beginFile(globalThis.__vitest_worker__.filepath);
beforeEach(({ task, onTestFailed }) => {
  const isLastTry = !task.retry && !task.repeats && !task.fails;
  if (isLastTry) onTestFailed(() => void (probes.bailsAfter(titlesOf(task)) && skipRest(task.file)));
  probes.beginTest(titlesOf(task));
  return () => probes.endTest(titlesOf(task));
});
`;

let report: TestReport | undefined;

class TrialReporter extends Reporter {
  protected deliver(found: TestReport): void {
    report = found;
  }
}

function addSetup({ config }: Project): void {
  const path = join(config.root, '.oguard-setup.mjs');
  // Another runner of this experiment may be reading it.
  if (!existsSync(path)) writeFileSync(path, SETUP);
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
const { vitest } = await createVitest(process.argv.slice(2), { reporters: [new TrialReporter()] });
vitest.projects.forEach(addSetup);
[vitest, ...vitest.projects].forEach(isolate);
// The repository's own setup files may load the changed code, so they must wait for ours.
for (const { config } of [vitest, ...vitest.projects]) Object.assign(config.sequence as object, { setupFiles: 'list' });
if ([vitest, ...vitest.projects].some(({ config }) => [config.globalSetup ?? []].flat().length > 0)) probesHere().claim('setup');
const ownPatterns = new Map([vitest, ...vitest.projects].map(({ config }) => [config, config.testNamePattern]));

await serveTrials(async ({ files, only }) => {
  for (const [config, own] of ownPatterns) config.testNamePattern = only ? new RegExp(patternFor(only)) : own;
  report = undefined;
  await vitest.start(files);
  return report;
});
