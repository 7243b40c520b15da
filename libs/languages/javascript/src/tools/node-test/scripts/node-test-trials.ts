// usage: COMMAND...   Runs the trials of an experiment. Each file is given to Node as its program, which spares a process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { FileReport } from '@oguard/model';
import { escaped, FOLDER, type Trial } from '../../../experiments/protocol.ts';
import { serveTrials, shareCompiledCode } from '../../../experiments/serve.ts';

const [program, ...flags] = process.argv.slice(2).filter((word) => word !== '--test');
const asset = (name: string): string => new URL(name, import.meta.url).href;
const isOneByOne = /--test-(concurrency[= ]1\b|global-setup)/.test(flags.join(' '));

/** A test inside another runs only if that one matches too. */
const patternOf = (only: string[][]): string => `--test-name-pattern=^(?:${[...new Set(only.flat())].map(escaped).join('|')})$`;

const hasFailed = ({ errors, tests }: Omit<FileReport, 'file'>): boolean =>
  errors.length > 0 || tests.some(({ status }) => status === 'failed');

async function run(file: string, index: number, { only }: Trial): Promise<FileReport | undefined> {
  const part = join(process.env[FOLDER]!, `node-test-${index}.json`);
  const started = performance.now();
  const words = [
    `--import=${asset('node-test-trial-recorder.mjs')}`,
    ...flags,
    ...(only ? [patternOf(only)] : []),
    `--test-reporter=${asset('node-test-reporter.mjs')}`,
    `--test-reporter-destination=${part}`,
    file,
  ];
  rmSync(part, { force: true });
  const child = spawn(program!, words, { stdio: 'inherit', env: { ...process.env, OGUARD_TEST_FILE: file } });
  const [code] = (await once(child, 'exit')) as [number | null];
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

shareCompiledCode();
await serveTrials(async (trial) => {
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
});
