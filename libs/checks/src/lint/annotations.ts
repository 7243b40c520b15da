// oxlint and Biome, read through their GitHub annotations: the one format that both keep stable.
import { shellJoin, type ToolDriver, type Command, type Failure } from '@oguard/model';
import { fromCwd, fromRoot, splitArguments, type Grammar } from '../arguments.ts';
import { byExitStatus } from '../command/provider.ts';

export const OXLINT: Grammar = {
  valued: /^(-[cfADW]|--(config|tsconfig|format|allow|deny|warn|ignore-pa(th|ttern)|max-warnings|threads))$/,
  dropped: /^(-f|--(format|silent))$/,
};

export const BIOME: Grammar = {
  valued: /^--(config-path|reporter|max-diagnostics|diagnostic-level|only|skip|since|colors)$/,
  dropped: /^--(reporter|max-diagnostics|changed|staged|since|colors|no-errors-on-unmatched)$/,
  subcommands: /^(check|lint|ci|format)$/,
};

function provider(grammar: Grammar, reporting: string[], strictFlag: RegExp): ToolDriver {
  const words = (command: Command, files: string[]): string[] => {
    const { subcommand, flags, positionals } = splitArguments(command.args, grammar);
    return [
      ...command.launcher,
      ...subcommand,
      ...flags,
      ...(files.length > 0 ? files.map((file) => fromCwd(command, file)) : positionals),
    ];
  };
  return {
    line: (command, files) => shellJoin([...words(command, files), ...reporting]),
    plainWords: words,
    read(command, units, evidence) {
      const errors = annotationsIn(command, evidence.output, strictFlag.test(command.args.join(' ')));
      const allIgnored = errors.length === 0 && evidence.output.includes('No files found to lint');
      return units.map(() => byExitStatus(command, allIgnored ? { ...evidence, exitCode: 0 } : evidence, errors));
    },
  };
}

function annotationsIn(command: Command, output: string, strict: boolean): Failure[] {
  const decode = (text: string): string => text.replace(/%(0A|0D|25|3A|2C)/g, (code) => decodeURIComponent(code));
  return [...output.matchAll(/^::(error|warning) (.*?)::(.*)$/gm)]
    .filter(([, severity]) => strict || severity === 'error')
    .map(([, , fields, text]) => {
      const field = (name: string): string | undefined => new RegExp(`(?:^|,)${name}=([^,]*)`).exec(fields!)?.[1];
      // A place in the message would make a moved line look like a new error.
      const message = decode(text!).replace(/^\S+:\d+:\d+:? /, '');
      return {
        level: 'diagnostic',
        file: fromRoot(command, decode(field('file') ?? '')),
        line: Number(field('line') ?? 1) || 1,
        message: `${decode(field('title') ?? 'error')}: ${message}`,
      };
    });
}

export const oxlint = provider(OXLINT, ['--format=github'], /--deny-warnings|--max-warnings[= ]0/);
export const biome = provider(
  BIOME,
  ['--reporter=github', '--max-diagnostics=none', '--no-errors-on-unmatched'],
  /--error-on-warnings/,
);
