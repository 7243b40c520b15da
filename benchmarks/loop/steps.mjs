// What a task is written with. A task is a list of turns. A turn is the user's `prompt`, the agent's `steps`, and what it `says` last.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '../truth/projects.mjs';

/** In `now`, `$&` stands for `was`. */
export const edit = (file, was, now) => ({ file, was, now: now.replaceAll('$&', () => was) });
export const create = (file, text) => ({ file, now: text });

/** Several edits in one shell command, as a package manager or a codemod makes them. The command itself is not run. */
export const shell = (command, ...edits) => ({ command, edits });

/** Declares the objective, with the command that the guard has shown. */
export const declare = (kind, goal, ...criteria) => ({ guard: 'declare', kind, goal, criteria });

/** Goes on with the open objective, if the guard has said how. */
export const resume = { guard: 'resume' };

export const abandon = { guard: 'abandon' };

/** Makes the step's changes to files, if it has any. */
export function applyStep(dir, { file, was, now, edits = [] }) {
  for (const each of edits) applyStep(dir, each);
  if (!file) return;
  const path = join(dir, file);
  if (was === undefined && existsSync(path)) throw new Error(`${path} is there already`);
  const parts = was === undefined ? ['', ''] : readFileSync(path, 'utf8').split(was);
  if (parts.length !== 2) throw new Error(`${path} does not hold this exactly once: ${was}`);
  write(dir, file, parts.join(now));
}
