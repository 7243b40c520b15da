import { shellJoin, type Command } from '@oguard/model';
import { parseJson } from '@oguard/system';
import { fromCwd, fromRoot, splitArguments, type Grammar } from '../arguments.ts';
import type { JavaScriptTool } from '../tool.ts';

export const ESLINT: Grammar = {
  valued:
    /^(-[cfo]|--(config|ext|format|output-file|max-warnings|ignore-pa(th|ttern)|cache-(location|strategy|file)|rule|rulesdir|env|global|parser(-options)?|plugin|resolve-plugins-relative-to|flag|concurrency|fix-type|suppressions-location|report-unused-(disable-directives-severity|inline-configs)|suppress-rule|stdin-filename|print-config))$/,
  // Its cache does not notice a change in a file that typed rules look at.
  dropped: /^(-[fo]|--(format|output-file|cache.*|fix.*|color|max-warnings|prune-suppressions|suppress-.*))$/,
};

interface FileReport {
  filePath: string;
  messages: { ruleId: string | null; severity: number; message: string; line?: number }[];
}

function words(command: Command, files: string[]): string[] {
  const { flags, positionals } = splitArguments(command.args, ESLINT);
  return [...command.launcher, ...flags, ...(files.length > 0 ? files.map((file) => fromCwd(command, file)) : positionals)];
}

const forbidsWarnings = (command: Command): boolean =>
  splitArguments(command.args, ESLINT).valuesOf(/^--max-warnings$/)[0] === '0';

export const eslint: JavaScriptTool = {
  // ESLint deletes its cache file when it runs without one, so it is pointed at a place of ours.
  line: (command, files) =>
    `${shellJoin(words(command, files))} --cache-location {scratch}/eslintcache --format json --output-file {report}`,
  plainWords: (command, files) => [...words(command, files), ...(forbidsWarnings(command) ? ['--max-warnings', '0'] : [])],
  read(command, outcome) {
    const report = parseJson(outcome.report) as FileReport[] | undefined;
    if (!report && outcome.exitCode === 0)
      return { problem: { reason: 'ESLint left no readable report', nextAction: `Run \`${command.line}\` by hand to see why.` } };
    const strict = forbidsWarnings(command);
    // A warning with no rule only says that a file is ignored.
    const diagnostics = (report ?? []).flatMap(({ filePath, messages }) =>
      messages
        .filter(({ severity, ruleId }) => severity === 2 || (strict && ruleId !== null))
        .map(({ ruleId, message, line }) => ({
          file: fromRoot(command, filePath),
          line: line ?? 1,
          message: ruleId ? `${ruleId}: ${message}` : message,
        })),
    );
    return diagnostics.length > 0 ? { diagnostics } : undefined;
  },
};
