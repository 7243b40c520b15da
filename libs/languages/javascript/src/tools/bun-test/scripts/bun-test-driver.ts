// usage: REPORT SCRATCH COMMAND...   Bun takes no reporter of ours, so this turns its own report into one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { readText } from '@oguard/os';
import { stringify } from 'smol-toml';
import { casesIn } from '../../../checks/junit/cases.ts';
import { note } from '../../../checks/tests/journal.ts';
import type { TestReport } from '../../../checks/tests/report.ts';
import { CONFIG_FLAG, readBunfig } from '../bunfig.ts';
import { bunResults, fileNamedBy } from '../results.ts';

const [out, scratch, program, ...given] = process.argv.slice(2) as [string, string, string, ...string[]];
const xml = join(scratch, 'bun.xml');

/** No flag overrules these. A few files would miss the coverage threshold, and the report would go to the user's file. */
const OVERRULED = /^(coverage|reporter$|onlyFailures$|bail$)/;
/** With one of these, Bun prints only failures. */
const QUIETING = /^(AGENT|CLAUDECODE|REPL_ID)$/;

function withOwnConfig(args: string[]): string[] {
  try {
    const config = readBunfig('.', args);
    const settings = Object.entries(config.test ?? {});
    const kept = settings.filter(([name]) => !OVERRULED.test(name));
    if (kept.length === settings.length) return args;
    const path = join(scratch, 'bunfig.toml');
    writeFileSync(path, stringify({ ...config, test: Object.fromEntries(kept) }));
    return [...args.filter((word) => !CONFIG_FLAG.test(word)), `--config=${path}`];
  } catch {
    // Bun says what is wrong with the file.
    return args;
  }
}

const child = spawn(program, [...withOwnConfig(given), '--reporter=junit', `--reporter-outfile=${xml}`], {
  stdio: ['ignore', 'inherit', 'pipe'],
  env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !QUIETING.test(name))),
}).on('error', () => {
  console.error(`${program}: not found`);
  process.exit(127);
});
child.stderr.pipe(process.stderr);

const lines: string[] = [];
let running: string | undefined;
const reader = createInterface({ input: child.stderr }).on('line', (text) => {
  const line = stripVTControlCharacters(text);
  lines.push(line);
  const file = fileNamedBy(line);
  if (file !== undefined && existsSync(file)) {
    // Its results come only with the report, so a run that is cut short leaves it to be run again.
    if (running !== undefined) note({ paused: running });
    running = file;
    note({ started: file });
  } else if (/^\((pass|fail)\) /.test(line)) note();
});
const allRead = once(reader, 'close');

const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
// A process that a test left behind may hold the pipe open.
await Promise.race([allRead, sleep(1000, undefined, { ref: false })]);
child.stderr.destroy();

const output = lines.join('\n');
const matchedNoTitle = /^error: regex .* matched 0 tests/m.test(output);
// 1.3 writes no report of a run without a test.
const ranNoTest = /^Ran \d+ tests? across/m.test(output) && !/^\((pass|fail)\) /m.test(output);
const cases = existsSync(xml) || !(ranNoTest || matchedNoTitle) ? casesIn(readText(xml) ?? '') : [];
if (Array.isArray(cases)) {
  const report: TestReport = { files: bunResults(cases, output, process.cwd()), errors: [] };
  writeFileSync(out, JSON.stringify(report));
}
// The script's filter may match no title in the chosen files.
process.exitCode = matchedNoTitle ? 0 : (code ?? 128 + constants.signals[signal]);
