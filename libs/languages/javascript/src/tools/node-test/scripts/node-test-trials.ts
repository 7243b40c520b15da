// usage: COMMAND...   Runs the trials of an experiment. Each file is given to Node as its program, which spares a process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { FileReport } from '@oguard/model';
import type { TestReport } from '../../../checks/tests/report.ts';
import { withReloads } from '../../../experiments/keeper.ts';
import { escaped, FOLDER, type Trial } from '../../../experiments/protocol.ts';
import { serveTrials, shareCompiledCode } from '../../../experiments/serve.ts';

const [program, ...flags] = process.argv.slice(2).filter((word) => word !== '--test');
const asset = (name: string): string => new URL(name, import.meta.url).href;
const isOneByOne = /--test-(concurrency[= ]1\b|global-setup)/.test(flags.join(' '));

/** A test inside another runs only if that one matches too. */
const patternOf = (only: string[][]): string => `--test-name-pattern=^(?:${[...new Set(only.flat())].map(escaped).join('|')})$`;

const hasFailed = ({ errors, tests }: Omit<FileReport, 'file'>): boolean =>
  errors.length > 0 || tests.some(({ status }) => status === 'failed');

async function exitCodeOf(file: string, words: string[]): Promise<number | null> {
  const args = [`--import=${asset('node-test-trial-recorder.mjs')}`, ...flags, ...words];
  const child = spawn(program!, args, { stdio: 'inherit', env: { ...process.env, OGUARD_TEST_FILE: file } });
  return ((await once(child, 'exit')) as [number | null])[0];
}

/** A file's first run never stays, since how its process ends is part of its result. Each reload writes its own report. */
async function runReloads(file: string): Promise<undefined> {
  const reporting = [`--test-reporter=${asset('node-test-reload-reporter.mjs')}`, '--test-reporter-destination=stdout'];
  await exitCodeOf(file, [...reporting, fileURLToPath(asset('node-test-reloads.mjs')), file]);
}

async function run(file: string, index: number, { only }: Trial): Promise<FileReport | undefined> {
  const part = join(process.env[FOLDER]!, `node-test-${index}.json`);
  const started = performance.now();
  const words = [
    ...(only ? [patternOf(only)] : []),
    `--test-reporter=${asset('node-test-reporter.mjs')}`,
    `--test-reporter-destination=${part}`,
    file,
  ];
  rmSync(part, { force: true });
  const code = await exitCodeOf(file, words);
  if (code === null) return undefined;
  const found = reportIn(part);
  const errors = code === 0 || hasFailed(found) ? found.errors : [{ message: `Node exited with ${code}` }];
  return { file, tests: found.tests, errors, durationMs: performance.now() - started };
}

function reportIn(path: string): Omit<FileReport, 'file'> {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as FileReport;
  } catch {
    return { tests: [], errors: [] };
  }
}

async function runAll(trial: Trial): Promise<TestReport> {
  // Node leaves one core free. Where that one is used too, a file that fails is run again alone.
  const usual = isOneByOne ? 1 : Math.max(1, availableParallelism() - 1);
  const width = isOneByOne || trial.active ? usual : availableParallelism();
  const reports: (FileReport | undefined)[] = [];
  const queue = trial.files.entries();
  const drain = async (): Promise<void> => {
    for (const [index, file] of queue) reports[index] = await run(file, index, trial);
  };
  await Promise.all(Array.from({ length: width }, drain));
  for (const [index, report] of Math.min(width, reports.length) > usual ? reports.entries() : [])
    if (report && hasFailed(report)) reports[index] = await run(report.file, index, trial);
  return { files: reports.flatMap((report) => report ?? []), errors: [] };
}

shareCompiledCode();
await serveTrials(withReloads((trial) => (trial.isReload ? runReloads(trial.files[0]!) : runAll(trial))));
