// The one place that knows how npx and the package managers are asked to run a program or a script.

export interface ManagerCall {
  /** As it was typed, such as `npx` or `pnpm`. */
  manager: string;
  /** `exec`, `run` or their like, if the call has one. */
  verb: string | undefined;
  /** `pnpm x` is `either`: the script `x` if there is one, and otherwise the program. */
  kind: 'program' | 'script' | 'either';
  /** The words that follow, which may start with more of the manager's flags. */
  rest: string[];
}

/** Reads the first two words of a command. A verb that stands after a flag is left in `rest`. */
export function managerCallOf([manager = '', ...args]: string[]): ManagerCall | undefined {
  const [verb = '', ...rest] = args;
  if (manager === 'node') return verb === '--run' ? { manager, verb, kind: 'script', rest } : undefined;
  if (/^(npx|pnpx|bunx)$/.test(manager)) return { manager, verb: undefined, kind: 'program', rest: args };
  if (!/^(npm|pnpm|yarn|bun|lerna|turbo)$/.test(manager)) return undefined;
  if (/^(exec|dlx|x)$/.test(verb)) return { manager, verb, kind: 'program', rest };
  if (/^run(-script)?$/.test(verb)) return { manager, verb, kind: /^(yarn|bun)$/.test(manager) ? 'either' : 'script', rest };
  return { manager, verb: undefined, kind: 'either', rest: args };
}

export const isPackageManager = (program: string): boolean => /^(npm|pnpm|yarn|bun)$/.test(program);

/** `npx` and `bunx` run an installed program, and download one that is missing. */
export const mayDownload = (program: string): boolean => /^(npx|bunx)$/.test(program);

/**
 * The words after a launcher that only finds an installed program, as the PATH would. Undefined without such a launcher.
 * `pnpm x` counts only if `isProgram` says that `x` is no script.
 */
export function launchedProgram(words: string[], isProgram: (words: string[]) => boolean): string[] | undefined {
  const call = managerCallOf(words);
  if (!call) return undefined;
  const { manager, verb, rest } = call;
  if (mayDownload(manager) || (verb === 'exec' && /^(npm|pnpm|yarn)$/.test(manager))) {
    const start = rest.findIndex((word) => !word.startsWith('-'));
    return rest.slice(Math.max(0, start));
  }
  return verb === undefined && /^(pnpm|yarn|bun)$/.test(manager) && isProgram(rest) ? rest : undefined;
}

/** Bun's own commands win over a script of the same name. */
const BUN_COMMANDS =
  /^(test|build|install|i|ci|add|a|remove|rm|update|audit|outdated|link|unlink|publish|patch|pm|info|why|init|create|c|upgrade|repl|check|dedupe|prune)$/;

/** The script that a command would call, if the package has one of that name. `args` are as they were typed. */
export function calledScript(words: string[]): { name: string; args: string[] } | undefined {
  const call = managerCallOf(words);
  if (!call) return undefined;
  const { manager, verb } = call;
  // To npm and Bun, `x` is short for `exec`. To the others it is a name like any other.
  if (verb === 'x' && /^(pnpm|yarn)$/.test(manager)) return { name: verb, args: call.rest };
  if (call.kind === 'program') return undefined;
  const [name = '', ...args] = call.rest;
  const needsNoVerb =
    manager === 'bun' ? !BUN_COMMANDS.test(name) : /^(pnpm|yarn)$/.test(manager) || (manager === 'npm' && name === 'test');
  const isCall = verb === undefined ? needsNoVerb : isPackageManager(manager) || manager === 'node';
  return isCall ? { name, args } : undefined;
}

/** One spelling for the same call: `npm run test` and `npm t` are `npm test`. */
export function usualSpelling(words: string[]): string[] {
  const call = managerCallOf(words);
  // `bun test` is Bun's own runner, and not the script.
  if (!call || call.kind === 'program' || call.rest.length === 0 || !/^(npm|pnpm|yarn)$/.test(call.manager)) return words;
  const [name = '', ...args] = call.rest;
  return [call.manager, call.manager === 'npm' && name === 't' ? 'test' : name, ...args];
}

/** Whether a command hands its work to the scripts of other packages. */
export function runsInOtherPackages([program = '', ...args]: string[]): boolean {
  if (/^(nx|turbo|lerna|moon|rush|lage|wsrun)$/.test(program)) return true;
  // To Bun's runner, `-r` names a module to preload.
  if (program === 'bun' && args[0] === 'test') return false;
  const spreads =
    /^(-r|--recursive|-F|--filter(=.*)?|-ws|--ws|--workspaces?(=.*)?|workspaces?|nx|turbo|lerna|-C|--dir|--prefix(=.*)?|--cwd)$/;
  return isPackageManager(program) && args.some((arg) => spreads.test(arg) || (program === 'npm' && arg === '-w'));
}
