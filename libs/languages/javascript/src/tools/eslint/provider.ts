import { posix } from 'node:path';
import type { CodeError, Command, ToolDriver } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { shellJoin, unique } from '@oguard/util';
import { asWritten, isInState, overBudget, stateFrom } from '../../checks/lint/shared.ts';
import { fromCwd, fromRoot, splitArguments } from '../arguments.ts';
import type { JavaScriptTool } from '../driver.ts';
import { ESLINT } from './flags.ts';

interface FileReport {
  filePath: string;
  messages: { ruleId: string | null; severity: number; message: string; line?: number }[];
}

const budgetOf = (command: Command): string | undefined =>
  splitArguments(command.args, ESLINT)
    .valuesOf(/^--max-warnings$/)
    .at(-1);

/** A budget of warnings is one for the whole, so a run of chosen files goes without it. */
function words(command: Command, files: string[]): string[] {
  const { flags, positionals } = splitArguments(command.args, ESLINT);
  if (files.length > 0) return [...command.launcher, ...flags, ...files.map((file) => fromCwd(command, file))];
  const [budget, state] = [budgetOf(command), stateFrom(command)];
  return [
    ...command.launcher,
    ...flags,
    ...positionals,
    ...(budget === undefined ? [] : ['--max-warnings', budget]),
    ...(state ? ['--ignore-pattern', `${state}/`] : []),
  ];
}

export const eslintProvider: JavaScriptTool = {
  line(command, files) {
    const line = files.length > 0 ? shellJoin(words(command, files)) : asWritten(command, words(command, files));
    // ESLint deletes its cache file when it runs without one, so it is pointed at a place of ours.
    return `${line} --cache-location {scratch}/eslintcache --format json --output-file {report}`;
  },
  plainWords: (command, files) => [
    ...words(command, files),
    ...(files.length > 0 && budgetOf(command) === '0' ? ['--max-warnings', '0'] : []),
  ],
  read(command, outcome) {
    const report = parseJson(outcome.report) as FileReport[] | undefined;
    if (!report && outcome.exitCode === 0)
      return { problem: { reason: 'ESLint left no readable report', nextAction: `Run \`${command.line}\` by hand to see why.` } };
    const [errors, warnings] = [2, 1].map((severity) => messagesIn(command, report ?? [], severity)) as [
      CodeError[],
      CodeError[],
    ];
    const diagnostics = budgetOf(command) === '0' ? [...errors, ...warnings] : errors;
    if (diagnostics.length > 0) return { diagnostics };
    return outcome.exitCode === 1 && outcome.output.includes('too many warnings')
      ? { errors: [overBudget(warnings)] }
      : undefined;
  },
};

const saysIgnored = ({ ruleId, message }: FileReport['messages'][0]): boolean => !ruleId && message.startsWith('File ignored');

function messagesIn(command: Command, report: FileReport[], severity: number): CodeError[] {
  return report
    .flatMap(({ filePath, messages }) =>
      messages
        .filter((each) => each.severity === severity && !saysIgnored(each))
        .map(({ ruleId, message, line }) => ({
          file: fromRoot(command, filePath),
          line: line ?? 1,
          message: ruleId ? `${ruleId}: ${message}` : message,
        })),
    )
    .filter(({ file }) => !isInState(file));
}

/** Only a run shows which kinds of file a config has ESLint read. */
export const withExtensions = (driver: ToolDriver): ToolDriver => ({
  ...driver,
  read(command, units, evidence) {
    const linted = ((parseJson(evidence.report) ?? []) as FileReport[]).filter(({ messages }) => !messages.some(saysIgnored));
    const extensions = unique(linted.map(({ filePath }) => posix.extname(filePath)));
    return driver.read(command, units, evidence).map((reading) => ({ ...reading, extensions }));
  },
});
