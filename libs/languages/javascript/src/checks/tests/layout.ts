import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { maskComplaint } from '@oguard/masking';
import type { Command, Suite, Tree } from '@oguard/model';
import { readJson, removeDir, runShell, scriptEnvironment, withPackages, type ProcessResult } from '@oguard/os';
import { clip, shellQuote } from '@oguard/util';
import { settingOf } from '../../packages/script-variables.ts';

const TIMEOUT_MS = 120_000;

/** What a runner says of its own configuration. Paths are absolute, or from the repository root. */
export type Layout = Pick<
  Suite,
  | 'tests'
  | 'configFiles'
  | 'setup'
  | 'aliases'
  | 'conditions'
  | 'platforms'
  | 'sequential'
  | 'coverage'
  | 'recorder'
  | 'sharesModules'
  | 'startsApp'
  | 'runsInOneProcess'
  | 'staysWarm'
  | 'addsInputs'
> & {
  /** Which files are tests depends on what is in them. */
  byContent?: boolean;
  /** Its tests cannot be chosen one file at a time. */
  runsWhole?: boolean;
  preloads?: Command['preloads'];
};

export interface Place {
  dir: string;
  workDir: string;
  tree: Tree;
  /** In place of the usual ones. */
  limits?: { timeoutMs: number; memoryMb: number | undefined; offline: boolean | undefined };
}

/** A runner did not say what it was asked. The message is masked, and the run's output is not. */
export class NoAnswer extends Error {
  constructor(
    message: string,
    readonly run: ProcessResult,
  ) {
    super(message);
  }
}

/** Runs shell text that writes JSON files into `$OGUARD_OUT`, and reads them. It runs no test. */
export async function askRunner(place: Place, command: Command, line: string, names: string[]): Promise<unknown[]> {
  const out = join(place.workDir, 'tmp', `layout-${randomUUID()}`);
  const cwd = join(place.dir, command.cwd);
  mkdirSync(out, { recursive: true });
  try {
    const run = await runShell(
      withPackages(
        place.dir,
        line.replaceAll('$OGUARD_OUT', () => shellQuote(out)),
      ),
      {
        cwd,
        env: scriptEnvironment(cwd, { ...settingOf(command.script, place.dir).variables, ...command.env }),
        timeoutMs: TIMEOUT_MS,
        ...place.limits,
      },
    );
    const answers = names.map((name) => readJson(join(out, name)));
    if (!answers.includes(undefined)) return answers;
    const lines = maskComplaint(run.output, place.dir, command.cwd)
      .replaceAll(`${place.dir}/`, '')
      .split('\n')
      .map((text) => text.trim())
      .filter(Boolean);
    throw new NoAnswer(clip(lines.find((text) => /^\W*\w*error/i.test(text)) ?? lines[0] ?? 'it gave no answer', 160), run);
  } finally {
    removeDir(out);
  }
}
