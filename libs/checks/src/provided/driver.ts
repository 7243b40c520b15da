// A check that an adapter gave. Its provider runs in a process of its own, and leaves a `CheckReport`.
import { posix } from 'node:path';
import {
  clip,
  shellQuote,
  type CheckReport,
  type Command,
  type Failure,
  type Obstacle,
  type Reading,
  type ToolDriver,
} from '@oguard/model';
import { parseJson } from '@oguard/system';
import { fromCwd } from '../arguments.ts';
import { readTests } from '../tests/read.ts';

export const provided: ToolDriver = {
  line(command, files) {
    // The executor would fill in braces in any other encoding.
    const order = Buffer.from(JSON.stringify([command.provided, files])).toString('base64url');
    return `node {assets}/provide.cjs {root} {home} {scratch} {report} ${order}`;
  },
  plainWords: () => undefined,
  read(command, units, evidence) {
    const report = parseJson(evidence.report) as CheckReport | undefined;
    const unknown = (obstacle: Obstacle): Reading[] =>
      units.map(() => ({ status: 'unknown', tests: [], failures: [], obstacle }));
    if (!report)
      return unknown({
        reason: `${command.id} gave no report: ${clip(/^.*Error.*/m.exec(evidence.output)?.[0] ?? evidence.output.trim(), 160)}`,
        nextAction: 'Run the reproduce command to see why.',
      });
    if (report.problem) return unknown(report.problem);
    const { files = [], errors = [], diagnostics = [] } = report;
    const isTest = command.kind === 'test';
    const failures = diagnostics.map((each): Failure =>
      isTest ? { ...each, level: 'load', compile: true } : { ...each, level: 'diagnostic' },
    );
    const obstacle =
      failures[0] && (isTest || report.incomplete)
        ? {
            ...failures[0],
            reason: `The code does not compile, as on the baseline: ${clip(failures[0].message, 160)}`,
            nextAction: 'Mend that error.',
          }
        : undefined;
    const { durationMs } = evidence;
    if (!isTest) {
      failures.push(...errors.map(({ message }): Failure => ({ level: 'output', message })));
      return units.map(() => ({ status: failures.length > 0 ? 'failed' : 'passed', tests: [], failures, obstacle, durationMs }));
    }
    const tests = { files: files.map((each) => ({ ...each, file: `{root}/${each.file}` })), errors };
    // The report says all that the exit status could.
    return readTests(command, units, { ...evidence, exitCode: 0 }, tests).map((reading, index) => {
      const [file] = units[index]!;
      const didNotCompile = failures.length > 0 && !files.some((each) => each.file === file);
      return didNotCompile ? { status: 'failed', tests: [], failures, obstacle } : reading;
    });
  },
};

/** The command as a person would point it at one file. */
export function focusedLine(command: Command, files: string[]): string | undefined {
  const focus = files.length === 1 ? command.provided?.check.focus : undefined;
  return focus?.replace(/\{(file|name)\}/g, (_, what: string) =>
    shellQuote(what === 'file' ? fromCwd(command, files[0]!) : posix.parse(files[0]!).name),
  );
}
