// usage: REPORT FILE... -- COMMAND...   With `-` before the files, they go to one process.
// Node's events name the file that called `test`, which may be a helper, so each test file gets a process of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { FileReport } from '@oguard/model';
import { note } from '../../../checks/tests/journal.ts';
import type { TestReport } from '../../../checks/tests/report.ts';

const [out, ...rest] = process.argv.slice(2);
const files = rest.slice(0, rest.indexOf('--'));
const [program, ...flags] = rest.slice(rest.indexOf('--') + 1);
const groups = files[0] === '-' ? [files.slice(1)] : files.map((file) => [file]);
const reporter = pathToFileURL(resolve(import.meta.dirname, 'node-test-reporter.mjs')).href;
const report: TestReport = { files: [], errors: [] };

/** From Node 21 on a file argument is a glob, so `[id]/a.test.js` would run nothing. Braces have no escape there. */
function asArgument(file: string): string {
  if (files[0] === '-' || Number.parseInt(process.versions.node) < 21) return file;
  // Node also drops the `./` that keeps a dash from being a flag.
  return (file.startsWith('./-') ? resolve(file) : file).replace(/[*?[(]/g, '[$&]').replace(/[{}]/g, '?');
}

async function run(group: string[], index: number): Promise<void> {
  const part = `${out}.${index}`;
  const started = performance.now();
  const reporting = [
    `--test-reporter=${reporter}`,
    `--test-reporter-destination=${part}`,
    '--test-reporter=spec',
    '--test-reporter-destination=stdout',
  ];
  const file = group[0] ?? '.';
  if (files[0] !== '-') note({ started: file });
  const [code] = (await once(
    spawn(program!, [...flags, ...reporting, ...group.map(asArgument)], { stdio: 'inherit' }),
    'exit',
  )) as [number | null];
  if (code !== 0) process.exitCode = code ?? 1;
  try {
    const found = JSON.parse(readFileSync(part, 'utf8')) as Omit<FileReport, 'file'>;
    const ended = { ...found, file, durationMs: performance.now() - started };
    report.files.push(ended);
    if (code !== 0 && found.errors.length === 0 && !found.tests.some((test) => test.status === 'failed')) {
      const error = { file, message: `node --test exited with ${code}` };
      report.errors.push(error);
      note({ error });
    }
    note({ ended });
  } catch {
    // The file is left out of the report, and so counts as not run.
    note({ paused: file });
  }
  rmSync(part, { force: true });
}

const queue = groups.entries();
const alone = /--test-(concurrency[= ]1\b|global-setup)/.test(flags.join(' '));
const drain = async (): Promise<void> => {
  for (const [index, group] of queue) await run(group, index);
};
const lanes = Array.from({ length: alone ? 1 : Math.max(1, availableParallelism() - 1) }, drain);
void Promise.all(lanes).then(() => writeFileSync(out!, JSON.stringify(report)));
