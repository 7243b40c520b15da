// A tool's arguments: which are flags, and how its paths relate to the repository's.
import { isAbsolute, posix } from 'node:path';
import type { Command } from '@oguard/model';
import { pathFrom } from '@oguard/os';

export interface Grammar {
  /** Flags whose value may be the next word. */
  valued: RegExp;
  /** Flags that the guard sets itself, or that make no sense for a subset. */
  dropped: RegExp;
  subcommands?: RegExp;
}

/** Matches the flags of a list, in which `*` stands for any text, and those that match one of the patterns whole. */
export const flagList = (list: string, ...patterns: RegExp[]): RegExp => new RegExp(sourceOf(list, patterns));

/** The same for a tool that takes `--output-file` as `--outputFile` too. */
export const flagsInAnyCase = (list: string, ...patterns: RegExp[]): RegExp =>
  new RegExp(sourceOf(list.replace(/\b-\b/g, '-?'), patterns), 'i');

function sourceOf(list: string, patterns: RegExp[]): string {
  return `^(${[...list.replaceAll('*', '.*').split(/\s+/), ...patterns.map(({ source }) => source)].join('|')})$`;
}

/** Leaves out a flag with its value, which follows an `=` or is the next word. */
export const withoutFlag = (words: string[], flag: RegExp): string[] =>
  words.filter((word, index) => !flag.test(word.split('=')[0]!) && !flag.test(words[index - 1] ?? ''));

export interface Arguments {
  subcommand: string[];
  flags: string[];
  positionals: string[];
  valuesOf(this: void, name: RegExp): string[];
}

/** Takes a tool's arguments apart, so that its paths can be replaced with ours. */
export function splitArguments(args: string[], grammar: Grammar): Arguments {
  const subcommand = grammar.subcommands?.test(args[0] ?? '') ? args.slice(0, 1) : [];
  const options: { name: string; value: string; words: string[] }[] = [];
  const positionals: string[] = [];
  const rest = args.slice(subcommand.length).filter((word) => word !== '--');
  for (let index = 0; index < rest.length; index++) {
    const word = rest[index]!;
    const [name = '', ...inline] = word.split('=');
    const next = rest[index + 1];
    if (!word.startsWith('-')) positionals.push(word);
    else if (
      inline.length === 0 &&
      next !== undefined &&
      !next.startsWith('-') &&
      (grammar.valued.test(name) || /^(true|false)$/.test(next))
    ) {
      options.push({ name, value: next, words: [word, rest[++index]!] });
    } else options.push({ name, value: inline.join('='), words: [word] });
  }
  return {
    subcommand,
    positionals,
    flags: options.filter(({ name }) => !grammar.dropped.test(name)).flatMap(({ words }) => words),
    valuesOf: (pattern) => options.filter(({ name }) => pattern.test(name)).map(({ value }) => value),
  };
}

/** A path from the repository root, as a command's own folder sees it. It never looks like a flag. */
export function fromCwd(command: Command, path: string): string {
  const relative = pathFrom(command.cwd, path);
  return relative.startsWith('-') ? `./${relative}` : relative;
}

/** A path that a command printed, from the repository root. */
export function fromRoot(command: Command, printed: string): string {
  const path = printed.replaceAll('\\', '/');
  return path.startsWith('{root}/') ? path.slice('{root}/'.length) : isAbsolute(path) ? path : posix.join(command.cwd, path);
}
