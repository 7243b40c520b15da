// A check that an adapter gave. Its provider runs in a process of its own, and leaves a `CheckReport`.
import { posix } from 'node:path';
import type { CheckReport, Command, ToolDriver } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { clip, shellQuote } from '@oguard/util';
import { fromCwd } from '../../tools/arguments.ts';
import { readReport } from '../readings.ts';

export const provided: ToolDriver = {
  line(command, files) {
    // The executor would fill in braces in any other encoding.
    const order = Buffer.from(JSON.stringify([command.provided, files])).toString('base64url');
    return `node {assets}/provide.cjs {root} {home} {scratch} {report} ${order}`;
  },
  plainWords: () => undefined,
  read(command, units, evidence) {
    const report = parseJson(evidence.report) as CheckReport | undefined;
    const problem = {
      reason: `${command.id} gave no report: ${clip(/^.*Error.*/m.exec(evidence.output)?.[0] ?? evidence.output.trim(), 160)}`,
      nextAction: 'Run the reproduce command to see why.',
    };
    // The report says all that the exit status and the output could.
    return readReport(command, units, { ...evidence, exitCode: 0, truncated: false }, report ?? { problem });
  },
};

/** The command as a person would point it at one file. */
export function focusedLine(command: Command, files: string[]): string | undefined {
  const focus = files.length === 1 ? command.provided?.check.focus : undefined;
  return focus?.replace(/\{(file|name)\}/g, (_, what: string) =>
    shellQuote(what === 'file' ? fromCwd(command, files[0]!) : posix.parse(files[0]!).name),
  );
}
