// usage: REPORT FOLDER COPY BUDGET_MS TIMEOUT_MS RUNNER...   Conducts the experiment that the copy holds.
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Experiment } from '@oguard/model';
import { makeRunnerFolder, readJson } from '@oguard/os';
import { conduct } from '../conduct.ts';
import { LiveRunner } from '../live-runner.ts';
import { EXPERIMENT_FILE } from '../protocol.ts';

const [report, folder, copy, budgetMs, timeoutMs, ...words] = process.argv.slice(2);
const runner = new LiveRunner(words, folder!, { copy: copy!, scratch: dirname(folder!), temporary: makeRunnerFolder() });
const limits = { budgetMs: Number(budgetMs), timeoutMs: Number(timeoutMs), now: () => performance.now() };

void conduct(readJson(join(copy!, EXPERIMENT_FILE)) as Experiment, (order) => runner.run(order), limits)
  .then((found) => writeFileSync(report!, JSON.stringify(found)))
  .finally(() => runner.stop());
