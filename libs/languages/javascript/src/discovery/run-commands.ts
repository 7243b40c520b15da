// The shell text that an `nx:run-commands` target amounts to.
import { shellQuote } from '@oguard/util';

type Options = Record<string, unknown>;

/** The executor's own options. It hands every other one on to the commands. */
const OWN =
  /^(commands?|(no-)?color|(no-)?parallel|readyWhen(Status)?|cwd|args|envFile|__unparsed__|env|usePty|streamOutput|verbose|forwardAllArgs|tty)$/;

const joined = (value: unknown): string => [value ?? []].flat().map(String).join(' ');

export const flagsOf = (options: Options): string[] =>
  Object.entries(options)
    .filter(([, value]) => typeof value !== 'object')
    .map(([name, value]) => shellQuote(`--${name}=${String(value)}`));

export function linesOf(options: Options): string[] {
  const args = joined(options.args);
  const given = flagsIn(args);
  const others = Object.entries(options).filter(([name, value]) => !OWN.test(name) && typeof value !== 'object');
  const values = new Map([...others.map(([name, value]) => [name, String(value)] as const), ...given]);
  const flags = flagsOf(Object.fromEntries(others.filter(([name]) => !given.has(name))));
  const all = [...flags, args].join(' ').trim();

  const commands = options.command ? [joined(options.command)] : [options.commands ?? []].flat();
  return (commands as (string | { command: string; forwardAllArgs?: boolean })[]).map((entry) => {
    const { command, forwardAllArgs = options.forwardAllArgs ?? true } = typeof entry === 'string' ? { command: entry } : entry;
    if (command.includes('{args.')) return command.replace(/\{args\.([^}]+)\}/g, (_, name: string) => values.get(name) ?? '');
    if (command.includes('{args}')) return command.replaceAll('{args}', () => all);
    return forwardAllArgs ? `${command} ${all}`.trim() : command;
  });
}

/** The values in `--name=value --other value --flag --no-flag`, under their camel-case names too. */
function flagsIn(args: string): Map<string, string> {
  const found = new Map<string, string>();
  for (const [, negated, name = '', value] of args.matchAll(
    /(?:^|\s)--?(no-)?([\w.-]+)(?:(?:=|\s+(?!-))("[^"]*"|'[^']*'|\S+))?/g,
  )) {
    const camel = name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
    for (const each of [name, camel]) found.set(each, value?.replace(/^(["'])(.*)\1$/, '$2') ?? String(!negated));
  }
  return found;
}
