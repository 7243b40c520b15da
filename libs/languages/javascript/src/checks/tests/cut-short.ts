import type { Command, Obstacle, Reading, RunEvidence } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { fromRoot } from '../../tools/arguments.ts';
import type { JournalEntry } from './journal.ts';
import { readTests } from './read.ts';

/**
 * Reads a test run that was ended from outside. Files that had finished keep their results, those that were running
 * get the obstacle, and the rest are left for another run. `obstacleOf` is given the files that were running.
 */
export function readCutShort(
  command: Command,
  units: string[][],
  evidence: RunEvidence,
  obstacleOf: (running: string[]) => Obstacle,
): Reading[] {
  const entries = (evidence.journal ?? '').split('\n').flatMap((line) => (parseJson(line) as JournalEntry | undefined) ?? []);
  const files = entries.flatMap((entry) =>
    'ended' in entry ? { ...entry.ended, file: fromRoot(command, entry.ended.file) } : [],
  );
  const ended = new Set(files.map(({ file }) => file));
  const started = new Set<string>();
  for (const entry of entries) {
    if ('started' in entry) started.add(fromRoot(command, entry.started));
    if ('paused' in entry) started.delete(fromRoot(command, entry.paused));
  }
  const running = [...started].filter((file) => !ended.has(file));
  const stopped: Reading = { status: 'unknown', tests: [], failures: [], obstacle: obstacleOf(running) };

  const finished = units.filter(([path = '']) => ended.has(path));
  // A run that hangs after its last file may owe that to any of them. One that tells nothing would only be repeated.
  const isTold = finished.length > 0 || units.some(([path = '']) => running.includes(path));
  if (finished.length === units.length || !isTold) return units.map(() => stopped);

  const errors = entries
    .flatMap((entry) =>
      'error' in entry ? { ...entry.error, file: entry.error.file && fromRoot(command, entry.error.file) } : [],
    )
    .filter(({ file = '' }) => !running.includes(file));
  const readings = readTests(command, finished, { ...evidence, exitCode: 0 }, { files, errors });
  const kept = new Map(finished.map((unit, index) => [unit, readings[index]!]));
  return units.map((unit) => kept.get(unit) ?? (running.includes(unit[0]!) ? stopped : { ...stopped, unreached: true }));
}
