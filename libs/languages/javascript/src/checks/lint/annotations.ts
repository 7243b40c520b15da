// oxlint and Biome, read through their GitHub annotations: the one format that both keep stable.
import type { CodeError, Command } from '@oguard/model';
import { shellJoin } from '@oguard/util';
import { fromCwd, fromRoot, splitArguments, type Grammar } from '../../tools/arguments.ts';
import type { JavaScriptTool } from '../../tools/driver.ts';
import { asWritten, isInState, overBudget } from './shared.ts';

/** `reporting` asks for annotations. With `strictFlag` among its arguments, a warning counts as an error. */
export function annotationsProvider(grammar: Grammar, reporting: string[], strictFlag: RegExp): JavaScriptTool {
  const words = (command: Command, files: string[]): string[] => {
    // A budget of warnings is one for the whole, so a run of chosen files goes without it.
    const hasBudget = files.length > 0 && !strictFlag.test(command.args.join(' '));
    const dropped = hasBudget ? new RegExp(`${grammar.dropped.source}|^--max-warnings$`) : grammar.dropped;
    const { subcommand, flags, positionals } = splitArguments(command.args, { ...grammar, dropped });
    return [
      ...command.launcher,
      ...subcommand,
      ...flags,
      ...(files.length > 0 ? files.map((file) => fromCwd(command, file)) : positionals),
    ];
  };
  return {
    line: (command, files) =>
      `${files.length > 0 ? shellJoin(words(command, files)) : asWritten(command, words(command, files))} ${shellJoin(reporting)}`,
    plainWords: words,
    read(command, { exitCode, output }) {
      if (exitCode === 0) return undefined;
      const all = annotationsIn(command, output, true);
      const counted = strictFlag.test(command.args.join(' ')) ? all : annotationsIn(command, output, false);
      if (counted.length > 0 || output.includes('No files found to lint'))
        return { diagnostics: counted.filter(({ file }) => !isInState(file)) };
      // It failed on warnings alone, by a flag or by its config.
      return all.length > 0 ? { errors: [overBudget(all)] } : undefined;
    },
  };
}

function annotationsIn(command: Command, output: string, strict: boolean): CodeError[] {
  const decode = (text: string): string => text.replace(/%(0A|0D|25|3A|2C)/g, (code) => decodeURIComponent(code));
  return [...output.matchAll(/^::(error|warning) ((?:.|\n(?!::))*?)::(.*)$/gm)]
    .filter(([, severity]) => strict || severity === 'error')
    .map(([, , fields, text]) => {
      const field = (name: string): string | undefined => new RegExp(`(?:^|,)${name}=([^,]*)`).exec(fields!)?.[1];
      // A place in the message would make a moved line look like a new error.
      const message = decode(text!).replace(/^\S+:\d+:\d+:? /, '');
      return {
        file: fromRoot(command, decode(field('file') ?? '')),
        line: Number(field('line') ?? 1) || 1,
        message: `${decode(field('title') ?? 'error')}: ${message}`,
      };
    });
}
