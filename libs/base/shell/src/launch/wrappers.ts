import { shellJoin } from '@oguard/util';
import { launchedByCmd } from '../powershell/cmd.ts';
import { launchedByPowerShell } from '../powershell/translate.ts';
import type { Call, Launch } from '../syntax/call.ts';
import { hasHole, type Holes } from '../syntax/holes.ts';
import { Options, splitAt } from '../syntax/options.ts';
import { launchedByRunner } from './runners.ts';

type Wrapper = (call: Call, holes: Holes) => Launch[] | undefined;

interface Prefix {
  valued?: string;
  /** Operands of its own, before the command. */
  skip?: number;
  /** Flags whose value is the folder to run in. */
  folder?: string;
  /** Flags with which it runs nothing. */
  inert?: string;
  sameShell?: boolean;
}

const prefix =
  ({ valued = '', skip = 0, folder = '', inert = '', sameShell = false }: Prefix = {}): Wrapper =>
  ({ args }) => {
    const options = new Options(args, `${valued} ${folder}`, true);
    const rest = options.operands.slice(skip);
    const start = rest.findIndex((word) => !/^(\w+=|--?$)/.test(word));
    if (start < 0 || options.has(inert)) return undefined;
    const variables = rest.slice(0, start).map((word): [string, string] => [splitAt(word, '=')[0], splitAt(word, '=')[1] ?? '']);
    return [{ words: rest.slice(start), variables, cwd: options.value(folder), sameShell }];
  };

/** For `bundle exec`, `uv run` and the like. Their flags may stand before the subcommand too. */
const after =
  (subcommand: string, spec: Prefix = {}): Wrapper =>
  (call, holes) => {
    const { operands } = new Options(call.args, `${spec.valued ?? ''} ${spec.folder ?? ''}`, true);
    if (operands[0] !== subcommand) return undefined;
    return prefix(spec)({ ...call, args: call.args.toSpliced(-operands.length, 1) }, holes);
  };

const scriptFlag =
  (flags: string, detached = false): Wrapper =>
  ({ args }) => {
    const script = new Options(args, flags).value(flags);
    return script === undefined ? undefined : [{ script, detached }];
  };

const either =
  (first: Wrapper, second: Wrapper): Wrapper =>
  (call, holes) =>
    first(call, holes) ?? second(call, holes);

const shell: Wrapper = ({ args, stdin }) => {
  const options = new Options(args, '-o -O --rcfile', true);
  const [first, ...parameters] = options.operands;
  const script = options.has('-c') ? first : first === undefined || first === '-' || options.has('-s') ? stdin : undefined;
  if (script === undefined || options.has('-n --version') || (script.length === 1 && hasHole(script))) return undefined;
  const settings = [...(options.has('-e') ? ['errexit'] : []), ...options.values('-o')].filter((name) =>
    /^(errexit|pipefail)$/.test(name),
  );
  return [{ script, settings, parameters: options.has('-c') ? parameters : ['sh', ...options.operands] }];
};

const xargs: Wrapper = ({ args, stdin }, holes) => {
  const options = new Options(args, '-I -J -n -P -L -d -s -E -a -j --max-args --max-procs --delimiter --arg-file --jobs', true);
  const [command, listed] = splitAt(options.operands.join('\0'), '\0:::\0');
  const words = command.split('\0');
  if (command === '') return undefined;
  const input = listed?.replaceAll('\0', '\n') ?? stdin;
  const mark = options.value('-I -J --replace') ?? (command.includes('{}') ? '{}' : undefined);
  const split = (line: string): string[] => (mark || options.has('-0 -d') || hasHole(line) ? [line] : line.trim().split(/\s+/));
  const items = holes.add('{}', () => (input === undefined ? undefined : holes.lines(input).flatMap(split)));
  return [{ words: mark ? words.map((word) => word.replaceAll(mark, items)) : [...words, items] }];
};

const watch: Wrapper = ({ args }) => [{ script: new Options(args, '-n --interval', true).operands.join(' '), detached: true }];

const concurrently: Wrapper = ({ args }) =>
  new Options(args, '-n --names -c --prefix-colors -p --prefix -s --success').operands.map((script) => ({
    script: script.replace(/^(npm|pnpm|yarn|bun):/, '$1 run '),
  }));

const python: Wrapper = ({ args }) => {
  const start = args.findIndex(
    (arg, index) => !/^-([uBIOEsbq]+|[WX].*|3[\d.]*)$/.test(arg) && !/^-[WX]$/.test(args[index - 1] ?? ''),
  );
  const words = args.slice(Math.max(0, start));
  return words[0] === '-m'
    ? [{ words: words.slice(1) }]
    : /(^|\/)(manage\.py|django-admin(\.py)?)$/.test(words[0] ?? '')
      ? [{ words }]
      : undefined;
};

/** An interpreter that is given a framework's own script. */
const runsScript =
  (script: RegExp, valued: string): Wrapper =>
  ({ args }) => {
    const [path = '', ...rest] = new Options(args, valued, true).operands;
    const match = script.exec(path);
    return match ? [{ words: [match[1] ?? path, ...rest] }] : undefined;
  };

const nodeScript = runsScript(
  /(?:^|\/)(?:node_modules\/(?:\.bin\/)?(typeorm|knex|prisma|sequelize(?:-cli)?|drizzle-kit)(?:\/.*)?|(?<=^|\/)ace)$/,
  '-r --require --import --loader --env-file -P --project',
);

/** A development environment that passes these commands on to the application. */
const passesOn: Wrapper = ({ args }) => {
  const words = args[0] === 'exec' || args[0] === 'run' ? args.slice(1) : args;
  if (!/(^|\/)(art|artisan|console|doctrine(-migrations)?|php|wp|drush|prisma|mysql|psql)$/.test(words[0] ?? ''))
    return undefined;
  return [{ words: words[0] === 'art' ? ['artisan', ...words.slice(1)] : words }];
};

const UV = '--with --with-requirements --python -p --project --package --extra --group --only-group --no-group --env-file --from';

const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    ...Object.fromEntries(['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash', 'fish'].map((name) => [name, shell])),
    ...Object.fromEntries(
      ['nohup', 'setsid', 'busybox', 'chronic', 'unbuffer', 'caffeinate', 'cross-env', 'noglob'].map((name) => [name, prefix()]),
    ),
    pwsh: launchedByPowerShell,
    powershell: launchedByPowerShell,
    cmd: launchedByCmd,
    sudo: prefix({ valued: '-u -g -h -p -C -T -U --user --group', folder: '-D --chdir', inert: '-l -v' }),
    doas: prefix({ valued: '-u' }),
    env: either(
      ({ args }) => (args[0] === '-S' ? [{ script: `env ${args[1]} ${shellJoin(args.slice(2))}` }] : undefined),
      prefix({ valued: '-u --unset', folder: '-C --chdir' }),
    ),
    command: prefix({ inert: '-v -V', sameShell: true }),
    builtin: prefix({ sameShell: true }),
    exec: prefix({ valued: '-a' }),
    time: prefix({ valued: '-f -o --format --output' }),
    timeout: prefix({ valued: '-k -s --signal --kill-after', skip: 1 }),
    gtimeout: prefix({ valued: '-k -s --signal --kill-after', skip: 1 }),
    nice: prefix({ valued: '-n' }),
    ionice: prefix({ valued: '-c -n' }),
    stdbuf: prefix({ valued: '-i -o -e' }),
    taskset: prefix({ skip: 1 }),
    'xvfb-run': prefix({ valued: '-s -n -e -f' }),
    dotenv: prefix({ valued: '-e -c -v -f' }),
    'env-cmd': prefix({ valued: '-f -e' }),
    corepack: (call, holes) => (/^(pnpm|yarn|npm)\b/.test(call.args[0] ?? '') ? prefix()(call, holes) : undefined),
    shx: prefix(),
    bundle: after('exec'),
    uv: either(after('run', { valued: UV, folder: '--directory' }), ({ args }) =>
      args[0] === 'tool' && args[1] === 'run' ? [{ words: ['uvx', ...args.slice(2)] }] : undefined,
    ),
    uvx: prefix({ valued: UV }),
    poetry: after('run', { valued: '-P --project', folder: '-C --directory' }),
    ...Object.fromEntries(
      ['conda', 'mamba', 'micromamba'].map((name) => [name, after('run', { valued: '-n --name -p --prefix', folder: '--cwd' })]),
    ),
    pipenv: after('run'),
    pipx: after('run', { valued: '--spec --python' }),
    pdm: after('run'),
    dotenvx: after('run', { valued: '-f -e' }),
    doppler: after('run', { valued: '-p -c --project --config' }),
    op: after('run', { valued: '--env-file' }),
    railway: after('run', { valued: '-s -e --service --environment' }),
    direnv: after('exec', { skip: 1 }),
    'aws-vault': after('exec', { skip: 1 }),
    php: runsScript(/(?:^|\/)(?:artisan|console|spark|phinx|doctrine(?:-migrations|-dbal)?(?:\.phar)?)$/, '-d -c'),
    ruby: runsScript(/(?:^|\/)(?:rails|rake)$/, '-I -r'),
    spring: prefix(),
    ...Object.fromEntries(['node', 'ts-node', 'tsx'].map((name) => [name, nodeScript])),
    ...Object.fromEntries(['sail', 'ddev', 'lando', 'herd', 'symfony', 'rw', 'redwood', 'blitz'].map((name) => [name, passesOn])),
    python,
    python3: python,
    py: python,
    flock: either(
      ({ args }) => (args.at(-2) === '-c' && args.length <= 4 && !args.includes('sh') ? [{ script: args.at(-1)! }] : undefined),
      prefix({ valued: '-w -E', skip: 1 }),
    ),
    su: scriptFlag('-c --command'),
    // Without -e, `script` succeeds whatever its command does.
    script: (call, holes) =>
      either(scriptFlag('-c --command', !new Options(call.args, '-c').has('-e --return')), prefix({ skip: 1 }))(call, holes),
    eval: ({ args }) => [{ script: args.join(' '), sameShell: true }],
    trap: ({ args }) => (args.length > 1 && !args[0]!.startsWith('-') ? [{ script: args[0]!, detached: true }] : undefined),
    xargs,
    parallel: xargs,
    watch,
    concurrently,
  } satisfies Record<string, Wrapper>),
);

/** What the call runs in its own place, if it is a wrapper or a package runner. */
export const unwrapped: Wrapper = (call, holes) =>
  WRAPPERS.get(call.program.replace(/\.exe$|(?<=^python3)\.\d+$|(?<=^php)[\d.]+$/, ''))?.(call, holes) ?? launchedByRunner(call);
