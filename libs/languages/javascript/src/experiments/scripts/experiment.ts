// usage: REPORT FOLDER COPY HOME BUDGET_MS TIMEOUT_MS RUNNER...   Conducts the experiment that the copy holds.
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Experiment, ExperimentReport } from '@oguard/model';
import { makeRunnerFolder, readJson } from '@oguard/os';
import { conduct } from '../conduct.ts';
import { LiveRunner } from '../live-runner.ts';
import { EXPERIMENT_FILE } from '../protocol.ts';
import type { RunTrial } from '../trial.ts';

const [report, folder, copy, home, budgetMs, timeoutMs, ...words] = process.argv.slice(2);
const runner = new LiveRunner(words, folder!, { copy: copy!, scratch: dirname(folder!), temporary: makeRunnerFolder() });
const limits = { budgetMs: Number(budgetMs), timeoutMs: Number(timeoutMs), now: () => performance.now() };

async function main(experiment: Experiment): Promise<ExperimentReport> {
  const run: RunTrial = (order) => runner.run(order);
  if (!experiment.replay) return conduct(experiment, run, limits);
  const { conductWithReplay } = await import('../../replay/with-replay.ts');
  return conductWithReplay(experiment, experiment.replay, run, limits, { copy: copy!, home: home! });
}

void main(readJson(join(copy!, EXPERIMENT_FILE)) as Experiment)
  .then((found) => writeFileSync(report!, JSON.stringify(found)))
  .finally(() => runner.stop());
