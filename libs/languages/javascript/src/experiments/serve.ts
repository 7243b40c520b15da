// The runner's side of an experiment: it stays alive, and runs one trial after another.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TestReport } from '../checks/tests/report.ts';
import { FOLDER, replyPath, trialPath, type Trial } from './protocol.ts';

const POLL_MS = 3;

/** From Node 22 on, the processes that this one starts compile each module only once between them. */
export function shareCompiledCode(): void {
  process.env.NODE_COMPILE_CACHE ??= join(process.env[FOLDER]!, '..', 'compiled');
}

/** It never returns: the experiment ends the process. Paths in a report are absolute. */
export async function serveTrials(run: (trial: Trial) => Promise<TestReport | undefined>): Promise<never> {
  const folder = process.env[FOLDER]!;
  let done = 0;
  for (;;) {
    const trial = JSON.parse(readFileSync(trialPath(folder), 'utf8')) as Trial;
    if (trial.id === done) {
      await sleep(POLL_MS);
      continue;
    }
    done = trial.id;
    const reply = replyPath(folder, done);
    writeFileSync(`${reply}.part`, JSON.stringify((await run(trial)) ?? { files: [], errors: [] }));
    renameSync(`${reply}.part`, reply);
  }
}
