import { join } from 'node:path';
import type { Command, Failure, ToolDriver } from '@oguard/model';
import { assetsDir, parseJson } from '@oguard/os';
import { clip, shellJoin } from '@oguard/util';
import { fromCwd, fromRoot } from '../../tools/arguments.ts';

const words = (command: Command, files: string[]): string[] => [...command.args, ...files.map((file) => fromCwd(command, file))];

export const depcruise: ToolDriver = {
  line: (command, files) => `OGUARD_REPORT={report} node {assets}/cruise.mjs ${shellJoin(words(command, files))}`,
  plainWords: (command, files) => ['node', join(assetsDir(), 'cruise.mjs'), ...words(command, files)],
  read(command, units, { report, output, durationMs }) {
    const found = parseJson(report) as Failure[] | undefined;
    const failures = (found ?? []).map((failure) => ({ ...failure, file: fromRoot(command, failure.file!) }));
    const obstacle = {
      reason: `dependency-cruiser gave no answer: ${clip(/^\w*Error.*/m.exec(output)?.[0] ?? output.trim(), 160)}`,
      nextAction: 'Run the reproduce command, and mend the configuration that it names.',
      inSetup: true,
    };
    return units.map(() =>
      found
        ? { status: failures.length > 0 ? 'failed' : 'passed', tests: [], failures, durationMs }
        : { status: 'unknown', tests: [], failures, obstacle },
    );
  },
};
