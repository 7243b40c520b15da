// The programs that a step's script files start, as far as their text shows it.
import { posix } from 'node:path';
import { commandsIn } from '@oguard/shell';
import { baseName, shellJoin } from '@oguard/util';

type Call = ReturnType<typeof commandsIn>[number];

export const INTERPRETERS = /^(node|tsx|ts-node|bun|deno|jiti|vite-node|esno|zx|sh|bash|zsh|python3?)$/;
/** An interpreter's flags whose value is a file, and not the script. */
const TAKES_FILE = /^(-r|--require|--import|--loader|--env-file|--tsconfig)$/;

/** Shell text that a script hands to `exec`, or to the tagged templates of zx and execa. */
const EXECUTED = /(?:\b(?:exec(?:Sync|a?Command(?:Sync)?)?|os\.system)\(\s*|(?:\$|\bexeca)(?=`))(["'`])(.+?)\1/g;
/** A program with a list of arguments, as in `spawn('aws', ['s3', 'sync'])` and `subprocess.run(['aws', 's3', 'sync'])`. */
const SPAWNED = /\b(?:(?:spawn|execFile|execa)(?:Sync)?\(\s*(["'][^"'\n]+["'],\s*\[)|subprocess\.\w+\(\s*\[)([^\]]{0,500})/g;
const COMMENT_LINE = /^[ \t]*(\/\/|\/?\*|#).*/gm;

/** Follows each script file that the calls start, and those that these start. `read` gives a file of the repository. */
export function callsInScriptFiles(calls: Call[], cwd: string, read: (path: string) => string | undefined): Call[] {
  const found: Call[][] = [];
  const paths = new Set(calls.flatMap((call) => filesStartedBy(call, cwd)));
  for (const path of paths) {
    const source = read(path) ?? '';
    const isShell = path.endsWith('.sh') || /^#!.*\b(ba|z)?sh\b/.test(source);
    const inner = (isShell ? [source] : shellTextIn(source.replace(COMMENT_LINE, ''))).flatMap(commandsIn);
    found.push(inner);
    for (const next of inner.flatMap((call) => filesStartedBy(call, cwd))) paths.add(next);
  }
  return found.flat();
}

function filesStartedBy({ program, path, args }: Call, cwd: string): string[] {
  if (!INTERPRETERS.test(program)) return path.includes('/') ? [posix.join(cwd, path)] : [];
  const script = args.find((arg, index) => !arg.startsWith('-') && arg !== 'run' && !TAKES_FILE.test(args[index - 1] ?? ''));
  if (script === undefined) return [];
  const endings = baseName(script).includes('.') ? [''] : ['', '.js', '.ts'];
  return endings.map((ending) => posix.join(cwd, script + ending));
}

function shellTextIn(source: string): string[] {
  const stringsIn = (list: string): string[] => Array.from(list.matchAll(/(["'`])(.*?)\1/g), (match) => match[2]!);
  return [
    ...Array.from(source.matchAll(EXECUTED), (match) => match[2]!),
    ...Array.from(source.matchAll(SPAWNED), ([, program = '', list]) => shellJoin(stringsIn(program + list))),
  ];
}
