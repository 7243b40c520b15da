import type { Call, Launch } from '../syntax/call.ts';
import { Options } from '../syntax/options.ts';

// Strings and comments come first, so that a call that is only mentioned in one is passed over.
const MENTION = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|(?<=^|\s)(?:#|\/\/).*/.source;
const SHELLS_OUT =
  /\b(?:execSync|system|subprocess\.(?:run|call|check_call|check_output))\s*\(\s*(?:(?<quote>["'`])(?<script>.*?)\k<quote>|\[(?<words>[^\]]*)\])\s*[,)]/;

const CODE_FLAGS: [program: RegExp, flags: string][] = [
  [/^(node|bun|tsx|ts-node)$/, '-e --eval -p --print'],
  [/^python[\d.]*$/, '-c'],
  [/^(ruby|perl)$/, '-e'],
];

/** The program that an interpreter is given as text, or else nothing. */
export function codeOf({ program, args, stdin }: Call): string {
  const flags = CODE_FLAGS.find(([names]) => names.test(program))?.[1];
  if (flags === undefined) return '';
  const options = new Options(args, flags);
  return options.value(flags) ?? (options.operands.every((operand) => operand === '-') ? stdin : undefined) ?? '';
}

/** The named groups of each match. The code is searched, not parsed. */
export const foundIn = (code: string, pattern: RegExp): Partial<Record<string, string>>[] =>
  code === '' ? [] : [...code.matchAll(new RegExp(`${MENTION}|${pattern.source}`, 'gm'))].map(({ groups }) => groups ?? {});

/** Commands that a program runs beside its own work. */
export function embeddedIn(call: Call): Launch[] {
  const { program, args } = call;
  if (program === 'find')
    return args.flatMap((arg, index) => {
      if (!/^-exec(dir)?$/.test(arg)) return [];
      const rest = [...args.slice(index + 1), ';'];
      return [
        {
          words: rest.slice(
            0,
            rest.findIndex((word) => word === ';' || word === '+'),
          ),
          detached: true,
        },
      ];
    });
  if (program === 'git' && args[0] === 'rebase')
    return new Options(args, '-x --exec').values('-x --exec').map((script) => ({ script, detached: true }));
  return foundIn(codeOf(call), SHELLS_OUT).flatMap(({ script, words }) => {
    const text = script ?? words?.replaceAll(',', ' ');
    return text === undefined ? [] : [{ script: text, detached: true }];
  });
}
