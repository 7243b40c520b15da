import type { Command, Failure, Reading, RunEvidence, ToolDriver } from '@oguard/model';
import { fromRoot } from '../../tools/arguments.ts';
import { onlyLacksBrowser } from '../../tools/playwright/browsers.ts';
import { printedErrorsIn } from '../../tools/printed-errors.ts';
import { withEmptyCaches } from './own-cache.ts';
import { passedTitlesIn } from './passed-titles.ts';
import { printedByRuff, withoutRuffFixes } from './ruff.ts';

const KEPT_OUTPUT = 200_000;

/** Any command, judged by its exit status. */
export const wholeCommand: ToolDriver = {
  line: (command) => withoutRuffFixes(withEmptyCaches(command.line)),
  plainWords: () => undefined,
  read(command, units, evidence) {
    const unchecked = evidence.exitCode === 0 || evidence.truncated ? undefined : onlyLacksBrowser(evidence.output);
    if (unchecked) return units.map(() => ({ status: 'unknown', tests: [], failures: [], obstacle: unchecked, unchecked }));
    const compiles = command.kind === 'typecheck' || command.kind === 'build';
    const reading = byExitStatus(
      command,
      evidence,
      compiles ? printedErrorsIn(command, evidence.output) : printedByRuff(command, evidence.output),
    );
    const titles = command.kind === 'test' && reading.status === 'passed' && { passedTitles: passedTitlesIn(evidence.output) };
    return units.map(() => ({ ...reading, ...titles }));
  },
};

/** `diagnostics` are the errors that could be read from the output. */
export function byExitStatus(command: Command, evidence: RunEvidence, diagnostics: Failure[]): Reading {
  const base = { tests: [], durationMs: evidence.durationMs };
  if (evidence.exitCode === 0) return { ...base, status: 'passed', failures: [] };
  const failures = diagnostics.length > 0 ? diagnostics : [outputFailure(command, evidence, 'output')];
  // A test command may stop at its first failure.
  const blind = evidence.truncated || command.kind === 'test' || (diagnostics.length === 0 && command.tool !== 'other');
  const obstacle = blind
    ? {
        reason: `\`${command.line}\` fails on the baseline too, and what it checked cannot be read`,
        nextAction: 'Make that command work, so that it can judge the change.',
      }
    : undefined;
  return { ...base, status: 'failed', failures, obstacle };
}

/** A failure with nothing but the output to show, placed at the first file of the repository that it names. */
export function outputFailure(command: Command, { output, exitCode }: RunEvidence, level: 'output' | 'run'): Failure {
  const places = [
    ...output.slice(0, KEPT_OUTPUT).matchAll(/(?<![\w@./}-])((?:\{root\}\/)?[\w@./-]+\.[cm]?[jt]sx?)(?::(\d+))?/g),
  ].filter((match) => !/node_modules|^\//.test(match[1]!));
  const place = places.find((match) => match[2]) ?? places[0];
  const message = `${output.trim().slice(-KEPT_OUTPUT)}\n(exit status ${exitCode})`.trim();
  const ofBuild = command.kind === 'build' && { ofBuild: true };
  return { level, message, ...ofBuild, ...(place ? { file: fromRoot(command, place[1]!), line: Number(place[2] ?? 1) } : {}) };
}
