import { join } from 'node:path';
import { hasFailure } from '@oguard/common';
import type { CheckProvider, CheckReport, CommandProvider } from '@oguard/model';
import { readText } from '@oguard/os';
import { shellQuote } from '@oguard/util';

const KEPT_OUTPUT = 4000;

/** Runs a tool that is one command. A failing exit that its report of tests does not explain is a failure of the run. */
export function fromCommand(provider: CommandProvider): CheckProvider {
  return {
    async run(check, files, { dir, scratch, exec }): Promise<CheckReport> {
      const places: Record<string, string> = { root: dir, scratch, report: join(scratch, 'tool-report') };
      const line = provider
        .line(check, files)
        .replace(/(?<!\$)\{(root|scratch|report)\}/g, (_, name: string) => shellQuote(places[name]!));
      const { exitCode, stdout, stderr } = await exec(['sh', '-c', `exec 2>&1\n${line}`], { cwd: check.cwd });
      const portable = (text: string): string => text.replaceAll(`${dir}/`, '{root}/');
      const [output, written] = [portable(stdout + stderr), readText(places.report!)];
      const message = output.trim().slice(-KEPT_OUTPUT) || `It ended with status ${exitCode}.`;
      if (exitCode === null || [126, 127, 137, 143].includes(exitCode))
        return { problem: { reason: `\`${check.line}\` could not run: ${message}`, nextAction: 'Run it by hand to see why.' } };

      const report = provider.read(check, { exitCode, output, report: written && portable(written) });
      const isExplained = report && (check.kind !== 'test' || hasFailure(report));
      return exitCode === 0 || isExplained ? (report ?? {}) : { ...report, errors: [{ message }] };
    },
  };
}
