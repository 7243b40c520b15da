// usage: ORDERS in-turn|side-by-side COMMAND...   Runs the trials of an experiment.
// Files that shared a process would hide from each other what runs as a module loads, so each gets its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { cores, readJson } from '@oguard/os';
import { isTestReport, type TestReport } from '../../../checks/tests/report.ts';
import { FOLDER } from '../../../experiments/protocol.ts';
import { serveTrials, shareCompiledCode } from '../../../experiments/serve.ts';
import { ORDERS, type Orders } from '../orders.ts';

const [written, order, program, ...args] = process.argv.slice(2);
const orders = JSON.parse(written!) as Orders;

async function run(file: string, index: number): Promise<TestReport> {
  const out = join(process.env[FOLDER]!, `mocha-${index}.json`);
  rmSync(out, { force: true });
  const env = {
    ...process.env,
    OGUARD_REPORT: out,
    OGUARD_JOURNAL: '',
    [ORDERS]: JSON.stringify({ ...orders, files: [file] } satisfies Orders),
    // The change's own check has seen the types. Probes must not fail a test for theirs.
    TS_NODE_TRANSPILE_ONLY: 'true',
  };
  const [code] = (await once(spawn(program!, args, { stdio: 'inherit', env }), 'exit')) as [number | null];
  const report = readJson(out);
  if (code === null) return { files: [], errors: [] };
  const { files: [own = { file, tests: [], errors: [] }] = [], errors = [] } = isTestReport(report) ? report : {};
  const outside = [...own.errors, ...errors];
  const isExplained = outside.length > 0 || own.tests.some(({ status }) => status === 'failed');
  const unexplained = code === 0 || isExplained ? [] : [{ message: `Mocha exited with ${code}` }];
  return { files: [{ ...own, errors: [...outside, ...unexplained] }], errors: [] };
}

shareCompiledCode();
void serveTrials(async ({ files }) => {
  const reports: TestReport[] = [];
  const queue = files.entries();
  const drain = async (): Promise<void> => {
    for (const [index, file] of queue) reports[index] = await run(file, index);
  };
  await Promise.all(Array.from({ length: order === 'in-turn' ? 1 : Math.max(1, cores() - 1) }, drain));
  return { files: reports.flatMap((report) => report.files), errors: [] };
});
