// usage: FILE   Loads a test file for one trial after another.
import { channel } from 'node:diagnostics_channel';
import { describe, mock } from 'node:test';
import type { FileReport } from '@oguard/model';
import { probesHere } from '../../../experiments/probes.ts';
import { Stay } from '../../../experiments/stay.ts';
import { followLoads, load, LOAD_SUITE } from '../reload.ts';

// Taken now, as a test may mock it.
const exit = process.exit.bind(process);
// The test file is to see itself as the program.
process.argv.splice(1, 1);
const file = process.argv[1]!;
const probes = probesHere();

let deliver: (found: unknown) => void;
const reports = channel(LOAD_SUITE);
reports.subscribe((found) => deliver(found));

async function reportOfLoad(): Promise<FileReport> {
  probes.beginFile(file);
  const found = await new Promise((resolve) => {
    deliver = resolve;
    void describe(LOAD_SUITE, () => load(file, probes.trial!.id));
  });
  mock.reset();
  return { ...(found as FileReport), file };
}

// The thread that it may start is no part of a test.
probes.endFile();
followLoads();
const stay = new Stay(probes, globalThis);
while (await stay.next({ files: [await reportOfLoad()], errors: [] }));
exit();
