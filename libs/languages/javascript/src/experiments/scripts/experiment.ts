// usage: REPORT FOLDER COPY HOME BUDGET_MS TIMEOUT_MS RUNNER...   Conducts the experiment that the copy holds.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Experiment, ExperimentReport } from '@oguard/model';
import { cores, readJson } from '@oguard/os';
import { conduct } from '../conduct.ts';
import { LiveRunners } from '../live-runner.ts';
import { EXPERIMENT_FILE } from '../protocol.ts';

/** Each holds a runner in memory. */
const MOST_LANES = 4;

const [report, folder, copy, home, budgetMs, timeoutMs, ...words] = process.argv.slice(2);
const runners = new LiveRunners(words, folder!, copy!);
const lanes = Math.min(MOST_LANES, cores());
const limits = { budgetMs: Number(budgetMs), timeoutMs: Number(timeoutMs), lanes, now: () => performance.now() };

async function main(experiment: Experiment): Promise<ExperimentReport> {
  const { run } = runners;
  if (!experiment.replay) return conduct(experiment, run, limits);
  const { conductWithReplay } = await import('../../replay/with-replay.ts');
  return conductWithReplay(experiment, experiment.replay, run, limits, { copy: copy!, home: home! });
}

void main(readJson(join(copy!, EXPERIMENT_FILE)) as Experiment)
  .then((found) => writeFileSync(report!, JSON.stringify(found)))
  .finally(() => runners.stop());
