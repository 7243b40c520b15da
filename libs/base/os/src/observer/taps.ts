// Wraps the functions of Node by which a program reaches files and other programs. They do what they did.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import Module, { syncBuiltinESMExports } from 'node:module';
import { isAbsolute } from 'node:path';
import vm from 'node:vm';
import type { Access, Orders } from './log.ts';

export interface Listener {
  onFile(access: Access, path: unknown, showsSize?: boolean): void;
  onScript(filename: unknown): void;
  onProgram(program: unknown): void;
  onAddon(path: unknown): void;
  onUnseen(reason: string): void;
}

/** What each function does to its first argument, and to its second. */
const FILE_FUNCTIONS: Record<string, Access[]> = {
  readFile: ['read'],
  openAsBlob: ['read'],
  readlink: ['probe'],
  access: ['probe'],
  exists: ['probe'],
  writeFile: ['write'],
  appendFile: ['alter'],
  truncate: ['alter'],
  copyFile: ['read', 'write'],
  rename: ['read', 'write'],
};

/** A proxy keeps the function's name, properties and text. A fault in `tell` must never reach the program. */
function tap(owner: object, name: string, tell: (...given: unknown[]) => void): void {
  const original: unknown = Reflect.get(owner, name);
  if (typeof original !== 'function') return;
  const tellSafely = (given: unknown[]): void => {
    try {
      tell(...given);
    } catch {
      // The access goes unrecorded.
    }
  };
  const proxy = new Proxy(original, {
    apply(target, self, given) {
      tellSafely(given);
      return Reflect.apply(target, self, given) as unknown;
    },
    construct(target, given, newTarget) {
      tellSafely(given);
      return Reflect.construct(target, given, newTarget) as object;
    },
  });
  Reflect.set(owner, name, proxy);
}

function tapFileFunction(name: string, tell: (...given: unknown[]) => void): void {
  tap(fs, name, tell);
  tap(fs, `${name}Sync`, tell);
  tap(fs.promises, name, tell);
}

function accessesOf(flags: unknown): Access[] {
  const { O_TRUNC, O_WRONLY, O_RDWR } = fs.constants;
  if (typeof flags === 'number') return flags & O_TRUNC ? ['write'] : flags & (O_WRONLY | O_RDWR) ? ['read', 'alter'] : ['read'];
  if (typeof flags !== 'string' || flags === 'r') return ['read'];
  if (flags.startsWith('w')) return ['write'];
  return flags.includes('+') ? ['read', 'alter'] : ['alter'];
}

export function tapNode(listener: Listener, runner: Orders['runner']): void {
  for (const [name, accesses] of Object.entries(FILE_FUNCTIONS))
    tapFileFunction(name, (...given) => accesses.forEach((access, index) => listener.onFile(access, given[index])));
  for (const name of ['stat', 'lstat']) tapFileFunction(name, (path) => listener.onFile('probe', path, true));
  tapFileFunction('open', (path, flags) => accessesOf(flags).forEach((access) => listener.onFile(access, path)));
  for (const name of ['readdir', 'opendir'])
    tapFileFunction(name, (path, options) => {
      listener.onFile('list', path);
      if ((options as { recursive?: boolean } | undefined)?.recursive) listener.onUnseen('it lists a folder at every depth');
    });
  for (const name of ['cp', 'glob']) tapFileFunction(name, () => listener.onUnseen(`it uses fs.${name}`));

  tap(childProcess.ChildProcess.prototype, 'spawn', (options) => listener.onProgram((options as { file: string }).file));
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) tap(childProcess, name, (line) => listener.onProgram(line));
  tap(process, 'dlopen', (_module, path) => listener.onAddon(path));
  // Jest's test files share a process, which opens an addon only for the first that wants it.
  if (runner === 'jest')
    tap(Module.prototype, 'require', (id) => String(id).endsWith('.node') && isAbsolute(String(id)) && listener.onAddon(id));
  tap(process, 'loadEnvFile', (path = '.env') => listener.onFile('read', path));

  const onScript = (options: unknown): void => listener.onScript((options as { filename?: string } | undefined)?.filename);
  if (runner === 'vitest')
    for (const name of ['runInThisContext', 'Script']) tap(vm, name, (_code, options) => onScript(options));
  syncBuiltinESMExports();
}
