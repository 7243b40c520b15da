// Runs inside a copy's Node processes. It ends one that could write through a link, and notes what they look for.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { CopyOrders, Note } from './orders.ts';

// Taken now, as they are about to be wrapped, and a test may mock them.
const { existsSync, openSync, realpathSync, writeSync } = fs;

const READERS = ['readFile', 'stat', 'lstat', 'access', 'exists', 'readdir', 'opendir', 'copyFile', 'cp'];
const WRITERS = [
  'writeFile',
  'appendFile',
  'truncate',
  'mkdir',
  'mkdtemp',
  'rm',
  'rmdir',
  'unlink',
  'chmod',
  'chown',
  'utimes',
  'rename',
  'link',
];
/** These write to their second argument. */
const COPIERS = ['copyFile', 'cp', 'rename', 'link', 'symlink'];

/** What runners start to look around, or to compile text. */
const HARMLESS = /^(git|hg|sl|find|watchman|ps|ldd|getconf|esbuild)(\.exe)?$/;

/** A proxy keeps the function's name and properties. */
function before(owner: object, name: string, act: (...given: unknown[]) => void): void {
  const original: unknown = Reflect.get(owner, name);
  if (typeof original !== 'function') return;
  const apply = (target: typeof original, self: unknown, given: unknown[]): unknown => {
    act(...given);
    return Reflect.apply(target, self, given);
  };
  Reflect.set(owner, name, new Proxy(original, { apply }));
}

function beforeFileFunction(name: string, act: (...given: unknown[]) => void): void {
  before(fs, name, act);
  before(fs, `${name}Sync`, act);
  before(fs.promises, name, act);
}

function absolute(path: unknown): string | undefined {
  if (typeof path === 'string') return resolve(path);
  if (path instanceof Uint8Array) return resolve(Buffer.from(path).toString());
  return (path as URL | undefined)?.protocol === 'file:' ? fileURLToPath(String(path)) : undefined;
}

function opensToWrite(flags: unknown): boolean {
  const { O_WRONLY, O_RDWR, O_CREAT } = fs.constants;
  return typeof flags === 'number'
    ? (flags & (O_WRONLY | O_RDWR | O_CREAT)) !== 0
    : typeof flags === 'string' && /[wa+]/.test(flags);
}

function realPlace(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPlace(dirname(path)), basename(path));
  }
}

const isUnder = (path: string, folder: string): boolean => `${path}${sep}`.startsWith(folder + sep);

export class CopyGuard {
  private readonly ignored: Set<string>;
  private readonly noted = new Set<string>();
  private descriptor: number | undefined;

  /** `variable` names the orders in the environment. */
  constructor(
    private readonly orders: CopyOrders,
    private readonly variable: string,
  ) {
    this.ignored = new Set(orders.ignored);
  }

  install(): void {
    for (const name of READERS) beforeFileFunction(name, (path) => this.onRead(path));
    beforeFileFunction('open', (path, flags) => (opensToWrite(flags) ? this.onWrite(path) : this.onRead(path)));
    if (this.orders.originals.length > 0) {
      for (const name of WRITERS) beforeFileFunction(name, (path) => this.onWrite(path, name));
      for (const name of COPIERS) beforeFileFunction(name, (_from, to) => this.onWrite(to));
      this.guardPrograms();
    }
    syncBuiltinESMExports();
  }

  private guardPrograms(): void {
    before(childProcess.ChildProcess.prototype, 'spawn', (options) => {
      const { file, args, envPairs } = options as { file: string; args: string[]; envPairs: string[] };
      const env = Object.fromEntries(envPairs.map((pair) => pair.split(/=(.*)/s))) as NodeJS.ProcessEnv;
      if (args[1] === '-c' && file.endsWith('sh')) this.onLine(args[2], env);
      else this.onProgram(file, env);
    });
    for (const name of ['spawnSync', 'execFileSync', 'execSync'])
      before(childProcess, name, (program, ...rest) => {
        const options = rest.find((each) => typeof each === 'object' && !Array.isArray(each)) as
          | childProcess.SpawnOptions
          | undefined;
        const env = options?.env ?? process.env;
        if (name === 'execSync' || options?.shell) this.onLine([program, ...(rest.find(Array.isArray) ?? [])].join(' '), env);
        else this.onProgram(String(program), env);
      });
  }

  private onLine(line = '', env: NodeJS.ProcessEnv): void {
    const plain = line.replace(/ 2>(&1|\/dev\/null)/g, '');
    if (/[;&|<>`$\n]/.test(plain)) this.stop(`run ${line}`);
    else this.onProgram(plain.split(' ')[0]!, env);
  }

  /** This guard cannot see into another program, unless that is a Node which loads it too. */
  private onProgram(program: string, env: NodeJS.ProcessEnv): void {
    const isNode = program === process.execPath || basename(program) === 'node';
    const isGuarded = env[this.variable] !== undefined && env.NODE_OPTIONS?.includes('copy-guard') === true;
    const isNativeTool = /node_modules[\\/]@(biomejs|oxlint|oxlint-tsgolint|typescript)[\\/]/.test(program);
    if (isNode ? !isGuarded : !HARMLESS.test(basename(program)) && !isNativeTool) this.stop(`start ${program}`);
  }

  private onWrite(given: unknown, how?: string): void {
    const path = absolute(given);
    if (path === undefined || this.orders.originals.length === 0 || (how === 'mkdir' && existsSync(path))) return;
    const real = realPlace(path);
    const isOurs = isUnder(real, this.orders.dir) || real.includes(`${sep}.oguard${sep}`);
    const isTemporary = (folder: string): boolean => isUnder(tmpdir(), folder) && isUnder(real, tmpdir());
    if (!isOurs && this.orders.originals.some((folder) => isUnder(real, folder) && !isTemporary(folder)))
      this.stop(`write ${real}`);
  }

  private onRead(given: unknown): void {
    const path = absolute(given);
    if (path === undefined || (this.ignored.size === 0 && isUnder(path, this.orders.dir))) return;
    const parts = relative(this.orders.dir, path).split(sep);
    const isBeside = parts[0] === '..' && !parts.includes('node_modules');
    if (isBeside || parts.some((_, index) => this.ignored.has(parts.slice(0, index + 1).join('/'))))
      this.note(['sought', parts.join('/')]);
  }

  /** The worker then runs the command again, in a copy that has no links. */
  private stop(deed: string): never {
    this.note(['stopped', deed]);
    process.kill(process.pid, 'SIGKILL');
    throw new Error(`A command in a copy may not ${deed}`);
  }

  private note(note: Note): void {
    const line = `${JSON.stringify(note)}\n`;
    if (this.noted.has(line)) return;
    this.noted.add(line);
    try {
      writeSync((this.descriptor ??= openSync(this.orders.log, 'a')), line);
    } catch {
      // The copy is gone, and nobody will read the note.
    }
  }
}
