// The programs that a command would start, and where each is on this machine.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Command } from '@oguard/model';
import { findInstalled } from '@oguard/os';
import { hasHole, Holes, TooComplex, walk, type Call } from '@oguard/shell';
import { isBuildFolder } from '@oguard/util';
import { onPath } from '../packages/script-variables.ts';

const OF_THE_SHELL = new Set(
  `. : [ [[ alias break cd command continue declare echo eval exec exit export false getopts hash kill local popd printf pushd pwd read
  readonly return set shift shopt source test time trap true type ulimit umask unset wait`.split(/\s+/),
);
/** These start the next program from the same PATH. Others, such as `uv run` and `docker run`, have programs of their own. */
const PASSES_ON = new Set('bash concurrently cross-env dotenv env env-cmd nice sh timeout xvfb-run'.split(' '));
/** The text chooses among programs, or changes where they are looked for. */
const UNFORESEEABLE = /(^|[\s;(&|])(if|case|source|\.(?= \S*activate)|command -v|which)\s|\|\||\bPATH=(?!"\$PWD\/node_modules)/;

export type Program = Pick<Call, 'path' | 'args' | 'cwd'>;

/** `npx tool` and `pnpm exec tool` run an installed program. With a flag or a version, they are meant to fetch it. */
function onlyFinds({ program, args: [first = '-', second = '-'] }: Call): boolean {
  const isPlainName = (word: string): boolean => /^\w[\w.-]*$/.test(word);
  if (/^(npx|bunx)$/.test(program)) return isPlainName(first);
  return /^(npm|pnpm|yarn)$/.test(program) && first === 'exec' && isPlainName(second);
}

/** Those that the command cannot do without, in order. Each `cwd` is absolute. */
export function programsOf(command: Command, dir: string): Program[] {
  const cwd = join(dir, command.cwd);
  const [path = '', ...args] = command.launcher;
  if (command.tool !== 'other') return [{ path, args, cwd }];
  const text = command.expanded ?? command.line;
  if (UNFORESEEABLE.test(text)) return [];
  const found: Program[] = [];
  const launched = (call: Call): [] | undefined => {
    if (OF_THE_SHELL.has(call.path)) return undefined;
    if (!hasHole(call.path + call.cwd)) found.push(call);
    return PASSES_ON.has(call.program) || onlyFinds(call) ? undefined : [];
  };
  try {
    walk(text, cwd, homedir(), new Holes(), { call() {}, launched });
  } catch (error) {
    if (!(error instanceof TooComplex)) throw error;
  }
  return found;
}

export const installedAt = ({ path, cwd }: Program): string | undefined => findInstalled(cwd, `.bin/${path}`);

/** The name of what a program lacks to start: itself, or the package whose script Node is given. */
export function lackOf(program: Program): string | undefined {
  const { path, args, cwd } = program;
  const script = path === 'node' ? args.find((arg) => /^[^-].*node_modules\/|^node_modules\//.test(arg)) : path;
  if (script === undefined || hasHole(script)) return undefined;
  if (!script.includes('/')) return (installedAt(program) ?? onPath(script)) ? undefined : script;
  if ([script, `${script}.js`].some((each) => existsSync(resolve(cwd, each)))) return undefined;
  const inPackages = /node_modules\/(?:\.bin\/)?((?:@[^/]+\/)?[^/]+)/.exec(script)?.[1];
  // An earlier step may make it.
  return inPackages ?? (isBuildFolder(script) ? undefined : script);
}
