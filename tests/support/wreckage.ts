// What must hold after a kill or a full disk.
import { readdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';

/** Every file of the user's, with all of `.git` and so the index and the stash. */
export const usersFiles = async (repo) =>
  (await repo.sh('find . -path ./.oguard/state -prune -o -type f -exec cksum {} + | sort')).stdout;

/** The command lines of the processes that were started for this repository, however far down. */
export function processesOf(repo) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const isOurs = readFileSync(`/proc/${pid}/environ`).includes(`TMPDIR=${repo.env.TMPDIR}\0`);
      return isOurs ? { pid: Number(pid), line: readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ') } : [];
    } catch {
      return [];
    }
  });
}

export const allEnded = (repo) => expect.poll(() => processesOf(repo), { timeout: 90_000, interval: 50 }).toEqual([]);

/** Something staged and something stashed. */
export function withWorkAside(repo) {
  repo.append('src/shout.js', '// Stashed.\n').git('stash');
  repo.write({ 'notes.md': 'Staged.\n' }).git('add', 'notes.md');
  return repo;
}
