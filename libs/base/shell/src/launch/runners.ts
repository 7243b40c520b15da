// A package manager's call with its own flags read: what it runs, in which folder and in which packages.
import type { Call, Launch } from '../syntax/call.ts';
import { Options } from '../syntax/options.ts';
import { managerCallOf, type ManagerCall } from './package-managers.ts';

const FOLDER = '-C --dir --prefix --cwd';
const FILTER = '--filter -F --workspace --scope';
const VALUED = `${FOLDER} ${FILTER} --package --registry --loglevel --reporter --workspace-concurrency --include --exclude --from`;

const OWN_COMMANDS = new Set(
  `add audit bin cache ci config create dedupe deploy deprecate dist-tag doctor env fetch help i import info init install licenses link
  list login logout ls npm outdated owner pack patch pkg plugin pm prune publish rb rebuild remove rm root set setup store tag
  un uninstall unlink unpublish up update upgrade version view whoami why workspaces`.split(/\s+/),
);

/** Names that are scripts by convention, rather than programs. */
const SCRIPT_NAME =
  /^(t|test|tests|build|lint|typecheck|type-check|check|dev|start|format|fmt|clean|e2e|verify|coverage)$|:|\.[jt]s$/;

/** What a package manager is asked to run. */
export interface Request {
  kind: ManagerCall['kind'];
  words: string[];
  /** The words are shell text. */
  shell: boolean;
  folder: string | undefined;
  /** Which packages of the workspace it runs in. None means the current one. */
  filters: string[];
}

export function requestOf({ program, args }: Call): Request | undefined {
  const first = managerCallOf([program, ...args]);
  if (!first) return undefined;
  if (program === 'node') return { kind: 'script', words: first.rest, shell: false, folder: undefined, filters: [] };
  const forNpm = program.startsWith('np');
  const valued = `${VALUED} ${forNpm ? '-w -p -c --call' : program === 'yarn' ? '' : '-p'}`;
  const seen: Options[] = [];
  const next = (words: string[]): string[] => {
    seen.push(new Options(words, valued, true));
    return seen.at(-1)!.operands;
  };
  const filters: string[] = [];
  let words = next(args);
  if (program === 'yarn' && words[0] === 'workspace') {
    filters.push(words[1] ?? '*');
    words = next(words.slice(2));
  } else if (program === 'yarn' && words[0] === 'workspaces' && /^(foreach|run)$/.test(words[1] ?? '')) {
    filters.push('*');
    words = next(words.slice(2));
  }

  const call = managerCallOf([program, ...words])!;
  let { kind } = call;
  if (call.verb) words = next(call.rest);
  else if (kind === 'either') {
    const [command = ''] = words;
    if (OWN_COMMANDS.has(command) || program === 'lerna' || (forNpm && !SCRIPT_NAME.test(command))) return undefined;
    if (program === 'turbo') kind = 'script';
  }
  if (kind !== 'program' && (forNpm || program === 'turbo')) seen.push(new Options(words, valued));

  const values = (flags: string): string[] => seen.flatMap((options) => options.values(flags));
  const has = (flags: string): boolean => seen.some((options) => options.has(flags));
  filters.push(...values(`${FILTER} -w`));
  if (filters.length === 0 && (has('-r --recursive --workspaces') || /^(lerna|turbo)$/.test(program))) filters.push('*');
  const called = values('-c --call');
  if (called.length > 0) words = called;
  return words.length === 0
    ? undefined
    : { kind, words, shell: has('-c --call --shell-mode'), folder: values(FOLDER).at(-1), filters };
}

export function programLaunch({ words: [name = '', ...args], shell }: Request, cwd: string | undefined): Launch {
  if (shell) return { script: [name, ...args].join(' '), cwd };
  return { words: [name.replace(/(?<=.)@[^/]*$/, ''), ...(args[0] === '--' ? args.slice(1) : args)], cwd };
}

export const namesProgram = ({ kind, words }: Request): boolean =>
  kind === 'program' || (kind === 'either' && !SCRIPT_NAME.test(words[0] ?? ''));

/** The program behind `npx` and its kind, as far as the text alone tells. */
export function launchedByRunner(call: Call): Launch[] | undefined {
  const request = requestOf(call);
  return request && namesProgram(request) ? [programLaunch(request, request.folder)] : undefined;
}
