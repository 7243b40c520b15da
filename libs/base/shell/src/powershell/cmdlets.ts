// The cmdlets that read, write or delete files, each as the POSIX command that does the same.
import type { Word } from './tokens.ts';

/** A cmdlet's arguments. A parameter may be cut short, and has no letter case. */
class Parameters {
  readonly #named = new Map<string, string[]>();
  /** Each is a list, as `a, b` is one argument. */
  readonly positional: string[][] = [];

  constructor(words: Word[]) {
    let values: string[] = [];
    let isAwaited = false;
    for (const { text, posix, quoted, listed } of words) {
      const [, name, attached] = (quoted ? undefined : /^--?([a-z]+)(?::(.*))?$/i.exec(text)) ?? [];
      if (name !== undefined) {
        const full = fullName(name.toLowerCase());
        isAwaited = VALUED.includes(full) && !attached;
        values = attached ? [posix.replace(/-\w+:/, '')] : [];
        if (!/^\$false$/i.test(attached ?? '')) this.#named.set(full, values);
      } else if (isAwaited || listed) {
        values.push(posix);
        isAwaited = false;
      } else this.positional.push((values = [posix]));
    }
  }

  has(name: string): boolean {
    return this.#named.has(name);
  }

  /** The named parameter, or else the next positional argument. */
  take(...names: string[]): string[] {
    return this.named(...names) ?? this.positional.shift() ?? [];
  }

  named(...names: string[]): string[] | undefined {
    return names.map((name) => this.#named.get(name)).find((values) => values !== undefined);
  }

  paths(): string[] {
    return this.take('path', 'literalpath', 'filepath');
  }
}

const SWITCHES = ['recurse', 'force', 'whatif', 'append', 'file', 'directory', 'noclobber'];
const VALUED =
  `path literalpath filepath destination newname value filter include exclude itemtype type encoding depth erroraction ea
  errorvariable argumentlist workingdirectory query inputfile command`.split(/\s+/);

function fullName(name: string): string {
  // Outside Windows, `rm` is the system's own.
  if (/^(rf|fr|rfv)$/.test(name)) return 'recurse';
  return [...SWITCHES, ...VALUED].find((each) => each.startsWith(name)) ?? name;
}

/** `piped` says that the items come from the command before. */
type Cmdlet = (given: Parameters, piped: boolean) => string;

const onPaths = (command: string, paths: string[], piped: boolean): string =>
  paths.length === 0 && piped ? `xargs -I{} ${command} {}` : `${command} ${paths.join(' ')}`;

function findTests(given: Parameters, filter: string[] = []): string {
  const names = [...(given.named('filter') ?? filter), ...(given.named('include') ?? [])];
  return [
    ...(names.length > 0 ? [`'(' ${names.map((name) => `-iname ${name}`).join(' -o ')} ')'`] : []),
    ...(given.named('exclude') ?? []).map((name) => `-not -iname ${name}`),
    ...(given.has('file') ? ['-type f'] : given.has('directory') ? ['-type d'] : []),
  ].join(' ');
}

const remove: Cmdlet = (given, piped) => {
  const paths = [...given.paths(), ...given.positional.flat()];
  const tests = findTests(given);
  const command = given.has('recurse') ? 'rm -r --' : 'rm --';
  if (tests === '' || paths.length === 0) return onPaths(command, paths, piped);
  return `find ${paths.join(' ')} ${given.has('recurse') ? '' : '-maxdepth 0'} ${tests} -exec ${command} {} +`;
};

const list: Cmdlet = (given) => {
  const paths = given.paths();
  const [, pattern] = (paths.length === 1 ? /^('[^/]*[*?][^/]*')$/.exec(paths[0]!) : undefined) ?? [];
  const starts = pattern || paths.length === 0 ? ['.'] : paths.map((path) => path.replace(/\/\*'$/, "'"));
  const tests = findTests(given, pattern ? [pattern] : given.positional.shift());
  const depth = starts.some((start) => /[*?]/.test(start)) ? '-maxdepth 0' : '-mindepth 1 -maxdepth 1';
  const hidden = given.has('force') ? '' : "-not -name .git -not -path '*/.git/*'";
  return `find ${starts.join(' ')} ${given.has('recurse') ? '-mindepth 1' : depth} ${hidden} ${tests}`;
};

const write: Cmdlet = (given, piped) => {
  const [path = '/dev/null'] = given.paths();
  const operator = given.has('append') || given.has('noclobber') ? '>>' : '>';
  return `${piped ? 'cat' : `echo ${given.take('value').join(' ')}`} ${operator} ${path}`;
};

const create: Cmdlet = (given) => {
  const [path = '/dev/null'] = given.paths();
  const isFile = /^'?f/i.test(given.named('itemtype', 'type')?.[0] ?? 'file');
  return isFile && given.has('force') ? `echo ${given.named('value')?.join(' ') ?? ''} > ${path}` : `mkdir ${path}`;
};

const transfer =
  (command: (given: Parameters) => string): Cmdlet =>
  (given) =>
    [command(given), '--', ...given.paths(), ...given.take('destination')].join(' ');

const withPaths =
  (command: string): Cmdlet =>
  (given, piped) =>
    onPaths(command, given.paths(), piped);

const TABLE: Record<string, Cmdlet> = {
  'remove-item ri rm del erase rd rmdir': remove,
  'get-childitem gci ls dir': list,
  'get-item gi resolve-path': withPaths("printf '%s\\n'"),
  'get-content gc cat type': withPaths('cat'),
  'set-content out-file': write,
  'clear-content clc': withPaths('truncate -s 0'),
  'new-item ni': create,
  'copy-item cpi cp copy': transfer(() => 'cp'),
  'move-item mi mv move': transfer((given) => (given.has('force') ? 'mv' : 'mv -n')),
  'set-location sl cd chdir': withPaths('cd'),
  'push-location pushd': withPaths('pushd'),
  'pop-location popd': () => 'popd',
  'get-location gl': () => 'pwd',
  'write-output write': (given) => `echo ${given.positional.flat().join(' ')}`,
  'join-path': (given) => `echo ${[...given.paths(), ...given.positional.flat()].join('/')}`,
  // What a filter lets through is not known, so it is taken to be everything.
  'where-object where ? select-object select sort-object': () => 'cat',
  'invoke-expression iex': (given, piped) => (piped ? 'pwsh' : `pwsh -Command ${given.take('command').join(' ')}`),
  'start-process saps start': (given) => `eval ${[...given.paths(), ...given.take('argumentlist')].join(' ')}`,
  'invoke-sqlcmd': (given) => `sqlcmd ${given.has('inputfile') ? '-i' : '-Q'} ${given.take('inputfile', 'query').join(' ')}`,
  'stop-computer restart-computer': () => 'poweroff',
};

const CMDLETS = new Map(Object.entries(TABLE).flatMap(([names, cmdlet]) => names.split(' ').map((name) => [name, cmdlet])));

/** Undefined for a name that is not in the table. */
export function cmdletAsPosix(name: string, args: Word[], piped: boolean): string | undefined {
  const given = new Parameters(args);
  return given.has('whatif') ? ':' : CMDLETS.get(name.toLowerCase())?.(given, piped);
}
