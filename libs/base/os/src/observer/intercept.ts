// Lets code that is preloaded into a Node process act before it touches a file or starts a program.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

// Taken now, as they are about to be wrapped, and a test may mock them.
const { existsSync, readlinkSync, realpathSync } = fs;

const MOST_LINKS = 40;

const READERS = ['readFile', 'stat', 'lstat', 'access', 'exists', 'readdir', 'opendir', 'copyFile', 'cp'];
const WRITERS = 'writeFile appendFile truncate mkdtemp rm rmdir unlink chmod chown utimes rename link'.split(' ');
/** These write to their second argument. */
const COPIERS = ['copyFile', 'cp', 'rename', 'link', 'symlink'];

export interface ProgramStart {
  program: string;
  args: string[];
  /** Set when a shell is to run it. */
  line: string | undefined;
  env: NodeJS.ProcessEnv;
  /** Gives it these variables too. */
  addVariables(this: void, variables: Record<string, string>): void;
}

export const isUnder = (path: string, folder: string): boolean => `${path}${sep}`.startsWith(folder + sep);

/** Where a write to this path would land. Neither it nor the target of a link need exist yet. */
export function realPlace(path: string, linksLeft = MOST_LINKS): string {
  try {
    return realpathSync.native(path);
  } catch {
    if (dirname(path) === path) return path;
    const folder = realPlace(dirname(path), linksLeft);
    const target = linksLeft > 0 ? targetOf(path) : undefined;
    return target === undefined ? join(folder, basename(path)) : realPlace(resolve(folder, target), linksLeft - 1);
  }
}

function targetOf(link: string): string | undefined {
  try {
    return readlinkSync(link);
  } catch {
    return undefined;
  }
}

/** A proxy keeps the function's name and properties. */
export function before(owner: object, name: string, act: (...given: unknown[]) => void): void {
  const original: unknown = Reflect.get(owner, name);
  if (typeof original !== 'function') return;
  const apply = (target: typeof original, self: unknown, given: unknown[]): unknown => {
    act.apply(self, given);
    return Reflect.apply(target, self, given);
  };
  Reflect.set(owner, name, new Proxy(original, { apply }));
}

/** `act` gets an absolute path. */
export function beforeReads(act: (path: string) => void): void {
  for (const name of READERS) beforeFileFunction(name, (path) => withPath(path, act));
  beforeFileFunction('open', (path, flags) => opensToWrite(flags) || withPath(path, act));
}

export function beforeWrites(act: (path: string) => void): void {
  for (const name of WRITERS) beforeFileFunction(name, (path) => withPath(path, act));
  for (const name of COPIERS) beforeFileFunction(name, (_from, to) => withPath(to, act));
  beforeFileFunction('mkdir', (given) => withPath(given, (path) => existsSync(path) || act(path)));
  beforeFileFunction('open', (path, flags) => opensToWrite(flags) && withPath(path, act));
}

export function beforePrograms(act: (start: ProgramStart) => void): void {
  before(childProcess.ChildProcess.prototype, 'spawn', (given) => {
    const options = given as { file: string; args: string[]; envPairs: string[] };
    const { file, args } = options;
    const env = Object.fromEntries(options.envPairs.map((pair) => pair.split(/=(.*)/s))) as NodeJS.ProcessEnv;
    act({
      program: file,
      args: args.slice(1),
      line: args[1] === '-c' && file.endsWith('sh') ? (args[2] ?? '') : undefined,
      env,
      addVariables(variables) {
        options.envPairs = Object.entries({ ...env, ...variables }).map((pair) => pair.join('='));
      },
    });
  });
  for (const name of ['spawnSync', 'execFileSync', 'execSync'])
    before(childProcess, name, (program, ...rest) => {
      const options = rest.find((each) => typeof each === 'object' && !Array.isArray(each)) as
        | childProcess.SpawnOptions
        | undefined;
      const args = (rest.find(Array.isArray) ?? []) as string[];
      act({
        program: String(program),
        args,
        line: name === 'execSync' || options?.shell ? [program, ...args].join(' ') : undefined,
        env: options?.env ?? process.env,
        addVariables(variables) {
          if (options?.env) Reflect.set(options, 'env', { ...options.env, ...variables });
          else Object.assign(process.env, variables);
        },
      });
    });
}

function beforeFileFunction(name: string, act: (...given: unknown[]) => void): void {
  before(fs, name, act);
  before(fs, `${name}Sync`, act);
  before(fs.promises, name, act);
}

/** A file descriptor has no path, and was seen when it was opened. */
function withPath(given: unknown, act: (path: string) => void): void {
  if (typeof given === 'string') act(resolve(given));
  else if (given instanceof Uint8Array) act(resolve(Buffer.from(given).toString()));
  else if ((given as URL | undefined)?.protocol === 'file:') act(fileURLToPath(String(given)));
}

function opensToWrite(flags: unknown): boolean {
  const { O_WRONLY, O_RDWR, O_CREAT } = fs.constants;
  return typeof flags === 'number'
    ? (flags & (O_WRONLY | O_RDWR | O_CREAT)) !== 0
    : typeof flags === 'string' && /[wa+]/.test(flags);
}
