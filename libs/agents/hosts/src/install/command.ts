// The shell line that is written into a host's settings.
import { shellJoin, shellQuote } from '@oguard/util';
import type { Launch, Scope } from './launch.ts';

export interface Script {
  /** The file under `dist` to start, and its arguments. */
  entry: string;
  args: string[];
  /** Shell text for the folder where the search for a shared package begins. */
  from: string;
  /** The `oguard` command that does what the entry does. */
  program: string;
  /** A shell test that is true when another installation handles the event. */
  covered?: string | undefined;
  /** What to do when there is nothing to start. */
  idle: string;
  /**
   * Whether the caller may see the guard fail to start, or a shell test for that. Otherwise the line exits 0 whatever happens,
   * as some hosts take any other status for a refusal. The default is true.
   */
  showsFailure?: boolean | string;
}

/**
 * One line that starts the guard. Codex hands it to the user's own shell, which may be fish, so the logic is a script for
 * `sh` with no quote or backslash to escape. The script's name tells the scope. Any change here costs Codex users a review.
 */
export function commandLine({ scope, home }: Launch, script: Script): string {
  const { entry, args, covered, idle, showsFailure = true } = script;
  const start: Start = (command) =>
    showsFailure === true ? `exec ${command}` : `{ ${showsFailure ? '$x ' : ''}${command}; exit 0; }`;
  const steps = [
    ...(covered ? [`${covered} && ${idle}`] : []),
    ...(typeof showsFailure === 'string' ? [`x=; ${showsFailure} && x=exec`] : []),
    ...(scope === 'shared' ? search(script, start) : [`[ -f "$1" ] && ${start('node "$@"')}`]),
    idle,
  ];
  return `sh -c '${steps.join('; ')}' oguard-${scope} ${shellQuote(home)}/dist/${entry} ${shellJoin(args)}`;
}

/** Shell text that runs a command and ends the script. */
type Start = (command: string) => string;

/** The folders above, which takes no process; the main checkout of a linked worktree; npm's global folder; the PATH. */
function search({ from, program }: Script, start: Start): string[] {
  const ifThere = `[ -f "$d/$f" ] && ${start('node "$d/$f" "$@"')}`;
  return [
    `f=$1; shift; d=${from}`,
    `while :; do ${ifThere}; [ "$d" = "\${d%/*}" ] && break; d=\${d%/*}; done`,
    `d=$(git -C "${from}" rev-parse --path-format=absolute --git-common-dir 2>/dev/null)/..; ${ifThere}`,
    `d=$(command -v oguard) && { d=\${d%/*}/../lib; ${ifThere}; ${start(`${program} "$@"`)}; }`,
  ];
}

/** Reads back what `commandLine` wrote. */
export function launchOf(command: string): Launch | undefined {
  const match = /' oguard-(personal|shared|user) (.+)\/dist\/\w+\.cjs (.*)$/s.exec(command);
  if (!match) return undefined;
  const word = match[2]!;
  const home = word.startsWith("'") ? word.slice(1, -1).replaceAll(`'\\''`, "'") : word;
  return { scope: match[1] as Scope, home, ...(match[3]!.includes('--via nx') && { via: 'nx' }) };
}
