// The form of a tool's entry, with helpers for writing one.
import { splitAt, type Call } from '@oguard/shell';
import { listed, unique } from '@oguard/util';
import type { ShellContext } from '../context.ts';

/** Gives the reason to ask, if there is one. */
export type Tool = (call: Call, context: ShellContext) => string | undefined;

/** Keyed by the names that a tool goes by, with spaces between them. */
export type Family = Record<string, Tool>;

/**
 * The words of a subcommand, what it loses, and any condition. Each word is a regular expression, and `...` is any words.
 * In the reason, `{}` is where the names of the resources go. A condition is tested on the arguments, joined by spaces.
 */
export type Rule = [words: string, reason: string, condition?: { with?: RegExp; unless?: RegExp }];

const REHEARSAL =
  /^(--help|-help|-h|--dry-?run(=(?!none|false).*)?|--what-if|--preview(-only)?|--pretend|--generate-cli-skeleton)$/;
const NAMING_FLAG =
  /^(-a|-n|--(app|name|bucket|namespace|stack|ids|resource-group|secret-id|cluster|[\w-]+-(name|ids?|identifier)))$/;
const CREDENTIAL_FLAG = /token|pass|otp|access-key|api-key|auth/;
const SWITCH = /^(-[fyqr]+|--(force|yes|quiet|recursive|all|delete))$/;
const TOKEN = /^(gh[pousr]_|github_pat_|npm_|sk[-_]|xox|AKIA|eyJ)|[A-Za-z0-9+/]{32}/;

interface Operand {
  word: string;
  /** The flag just before it, whose value it may be. */
  flag: string | undefined;
}

/** A name that is safe to repeat: never a URL's password, an assignment or a token. */
export function safeName(word: string): string[] {
  const name = word.replace(/\/\/.*@/s, '//').replace(/\?.*/s, '');
  return /^[\w@./*][\w./:*@-]{0,79}$/.test(name) && !/:.*@/.test(name) && !TOKEN.test(name) ? [name] : [];
}

export function naming(reason: string, words: string[]): string {
  const names = unique(words.flatMap(safeName));
  return reason.replace(' {}', () => (names.length > 0 ? ` (${listed(names)})` : ''));
}

export const isRehearsal = (args: string[]): boolean =>
  args[0] === 'help' || args.at(-1) === 'help' || args.some((arg) => REHEARSAL.test(arg));

/** A tool that is judged by its subcommand alone. It needs no list of the tool's flags: any word after a flag may be its value. */
export const subcommands =
  (...rules: Rule[]): Tool =>
  ({ args }) => {
    if (isRehearsal(args)) return undefined;
    const operands = args.flatMap((word, index): Operand[] => {
      const before = args[index - 1] ?? '';
      const [flag, value] = splitAt(word, '=');
      if (word.startsWith('-')) return value !== undefined && NAMING_FLAG.test(flag) ? [{ word: value, flag }] : [];
      return [{ word, flag: /^-[^=]+$/.test(before) ? before : undefined }];
    });
    const line = args.join(' ');
    for (const [words, reason, condition] of rules) {
      if (condition?.with?.test(line) === false || condition?.unless?.test(line)) continue;
      const rest = matchWords(words.split(' ').filter(Boolean), operands);
      const named = rest?.filter(
        ({ flag }) => !flag || SWITCH.test(flag) || (NAMING_FLAG.test(flag) && !CREDENTIAL_FLAG.test(flag)),
      );
      if (named)
        return naming(
          reason,
          named.map(({ word }) => word),
        );
    }
    return undefined;
  };

/** The operands after the pattern, if it matches. */
function matchWords([pattern, ...patterns]: string[], operands: Operand[]): Operand[] | undefined {
  if (pattern === undefined) return operands;
  const gap = pattern === '...';
  const test = new RegExp(`^(?:${gap ? patterns.shift() : pattern})$`);
  for (const [index, { word, flag }] of operands.entries()) {
    const rest = test.test(word) && !NAMING_FLAG.test(flag ?? '') ? matchWords(patterns, operands.slice(index + 1)) : undefined;
    if (rest || (!gap && !flag)) return rest;
  }
  return undefined;
}

export const firstOf =
  (...tools: Tool[]): Tool =>
  (call, context) =>
    firstReason(tools, (tool) => tool(call, context));

export function firstReason<T>(items: T[], judge: (item: T) => string | undefined): string | undefined {
  for (const item of items) {
    const reason = judge(item);
    if (reason !== undefined) return reason;
  }
  return undefined;
}
