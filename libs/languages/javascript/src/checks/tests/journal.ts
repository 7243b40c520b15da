// What our reporters note while a run goes on, so that a run which is cut short still says what it had done.
import { appendFileSync } from 'node:fs';
import type { FileReport } from '@oguard/model';
import type { TestReport } from './report.ts';

/** One line of the journal. An empty line says only that a test ended. A `paused` file may have to run again, for another project. */
export type JournalEntry =
  | { started: string }
  | { paused: string }
  | { ended: FileReport }
  | { error: TestReport['errors'][number] };

// Read now, as a test may replace the environment.
const path = process.env.OGUARD_JOURNAL;

export function note(entry?: JournalEntry): void {
  try {
    if (path) appendFileSync(path, `${entry ? JSON.stringify(entry) : ''}\n`);
  } catch {
    // A fault here must not fail a test. The run then counts as making no progress.
  }
}
