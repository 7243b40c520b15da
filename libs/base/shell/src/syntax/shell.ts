import type { Function as ShellFunction } from 'unbash';
import type { Call, Elsewhere } from './call.ts';
import { from, type Holes } from './holes.ts';
import { Options } from './options.ts';

/** What a shell remembers from one command to the next. */
export interface Shell {
  cwd: string;
  folders: string[];
  variables: Map<string, string[]>;
  functions: Map<string, ShellFunction>;
  parameters: string[] | undefined;
  errexit: boolean;
  pipefail: boolean;
  elsewhere: Elsewhere | undefined;
}

export const fork = (shell: Shell): Shell => ({
  ...shell,
  folders: [...shell.folders],
  variables: new Map(shell.variables),
  functions: new Map(shell.functions),
});

/** After branches of which one runs, a value is any of those that they leave. */
export function merge(shell: Shell, branches: Shell[], holes: Holes): void {
  const either = (values: string[]): string => (new Set(values).size === 1 ? values[0]! : holes.add(values[0]!, () => values));
  shell.cwd = either(branches.map(({ cwd }) => cwd));
  for (const name of new Set(branches.flatMap(({ variables }) => [...variables.keys()]))) {
    const values = [...new Set(branches.map(({ variables }) => variables.get(name)))].filter((value) => value !== undefined);
    shell.variables.set(name, values.length === 1 ? values[0]! : [either(values.flat())]);
  }
}

export function variableOf(shell: Shell, name: string): string[] | undefined {
  if (name === '@' || name === '*') return shell.parameters?.slice(1);
  if (/^\d+$/.test(name)) return shell.parameters && [shell.parameters[Number(name)] ?? ''];
  return name === 'PWD' ? [shell.cwd] : shell.variables.get(name);
}

/** The builtins that change the shell itself. */
export function applyBuiltin({ program, args, stdin }: Call, shell: Shell, holes: Holes): void {
  const moveTo = (folder: string | undefined): void => {
    shell.variables.set('OLDPWD', [shell.cwd]);
    shell.cwd = folder === undefined ? holes.add('$OLDPWD') : from(shell.cwd, folder);
  };
  if (program === 'cd' || program === 'pushd') {
    const [folder] = new Options(args).operands;
    if (program === 'pushd') shell.folders.push(shell.cwd);
    moveTo(folder === '-' ? shell.variables.get('OLDPWD')?.[0] : (folder ?? shell.variables.get('HOME')?.[0]));
  } else if (program === 'popd') moveTo(shell.folders.pop());
  else if (program === 'shift') shell.parameters = shell.parameters?.toSpliced(1, Number(args[0] ?? 1));
  else if (program === 'unset') for (const name of args) shell.variables.set(name, ['']);
  else if (program === 'set') {
    for (const [index, arg] of args.entries()) {
      if (arg === '--') shell.parameters = ['sh', ...args.slice(index + 1)];
      if (/^[-+][a-z]*e/.test(arg)) shell.errexit = arg.startsWith('-');
      if (arg === 'errexit' || arg === 'pipefail') shell[arg] = args[index - 1]?.startsWith('-') ?? false;
    }
  } else if (program === 'read' || program === 'mapfile' || program === 'readarray') {
    for (const name of new Options(args, '-d -p -n -u').operands)
      shell.variables.set(name, [holes.add(`$${name}`, () => (stdin === undefined ? undefined : holes.lines(stdin)))]);
  }
}
