// svelte-check's output. A line for machines starts with a time.
import { posix } from 'node:path';
import type { CodeError, Command } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { fromRoot } from '../arguments.ts';

interface Entry {
  type?: unknown;
  filename?: unknown;
  start?: { line?: unknown };
  message?: unknown;
}

export const MACHINE_SUMMARY = /^\d+ COMPLETED \d+ FILES (\d+) ERRORS (\d+) WARNINGS\b/m;

/** The entries of `--output machine-verbose` that have one of the types. Their paths are from `workspace`. */
export function entriesIn(command: Command, output: string, workspace: string, types: string[]): CodeError[] {
  return [...output.matchAll(/^\d+ (\{.*\})\r?$/gm)].flatMap(([, json]) => {
    const { type, filename, start, message } = (parseJson(json) ?? {}) as Entry;
    if (!types.includes(String(type)) || typeof filename !== 'string' || typeof message !== 'string') return [];
    const file = fromRoot(command, posix.join(workspace, filename));
    return typeof start?.line === 'number' ? { file, line: start.line + 1, message } : [];
  });
}

const FOR_PEOPLE = /^(\S.*\.\w+):(\d+):\d+\nError: (.*?)(?: \([a-z]+\))? ?$/gm;
const FOR_MACHINES = /^\d+ ERROR (".+?") (\d+):\d+ (".*")$/gm;

/** The errors in any of its formats, for a command whose flags the guard did not choose. */
export function printedBySvelteCheck(command: Command, output: string): CodeError[] {
  const errorAt = (file: unknown, line: unknown, message: unknown): CodeError => ({
    file: fromRoot(command, String(file)),
    line: Number(line),
    message: String(message),
  });
  return [
    ...Array.from(output.matchAll(FOR_PEOPLE), ([, file, line, message]) => errorAt(file, line, message)),
    ...Array.from(output.matchAll(FOR_MACHINES), ([, file, line, message]) =>
      errorAt(parseJson(file) ?? file, line, parseJson(message) ?? message),
    ),
    ...entriesIn(command, output, '.', ['ERROR']),
  ];
}

export const svelteCheckFinished = (output: string): boolean =>
  MACHINE_SUMMARY.test(output) || /^svelte-check found \d+ error/m.test(output);
