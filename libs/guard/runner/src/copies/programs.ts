// The guard of a copy cannot see into another program, unless that is a Node which loads it too.
import fs from 'node:fs';
import { basename, delimiter, isAbsolute, join } from 'node:path';

// Taken now, as they are about to be wrapped, and a test may mock them.
const { closeSync, openSync, readSync } = fs;

interface Setting {
  /** The variable `PATH` that the program is started with. */
  path: string | undefined;
  /** A Node that gets the same variables loads the guard. */
  isGuarded: boolean;
  /** The script of the process that starts it. */
  starter?: string | undefined;
}

/** What runners start to look around, or to compile text. */
const HARMLESS = /^(git|hg|sl|find|watchman|ps|ldd|getconf|esbuild)(\.exe)?$/;
const NATIVE_TOOL = /node_modules[\\/]@(biomejs|oxlint|oxlint-tsgolint|typescript)[\\/]/;
/** With these an experiment locks the process that compares two versions, which can write nothing. */
const LOCKS = /^(prlimit|bwrap|unshare|sandbox-exec)$/;
/** How Vitest 1 to 3 count the cores. */
const COUNTS_CORES = /^(cat \/proc\/cpuinfo( ?\| ?(grep "[\w ]+"|sort|uniq|wc -l))*|sysctl -n [\w.]+)$/;
/** The first line of a script for Node, or the shell script through which pnpm starts one. */
const STARTS_NODE = /^#!\S*( \S+)?[ /]node\r?\n|^#!\/bin\/sh\nbasedir=[^]*\n {2}exec node /;
const HEAD_BYTES = 8192;

export function lineWritesUnseen(line: string, setting: Setting): boolean {
  const plain = line.replace(/ 2>(&1|\/dev\/null)/g, '');
  if (COUNTS_CORES.test(plain)) return false;
  return /[;&|<>`$\n]/.test(plain) || programWritesUnseen(plain.split(' ')[0]!, setting);
}

export function programWritesUnseen(program: string, { path = '', isGuarded, starter = '' }: Setting): boolean {
  if (basename(starter) === 'experiment.cjs' && LOCKS.test(program)) return false;
  if (HARMLESS.test(basename(program)) || NATIVE_TOOL.test(program)) return false;
  const isNode = program === process.execPath || basename(program) === 'node';
  return !(isGuarded && (isNode || STARTS_NODE.test(headOf(program, path))));
}

/** Empty where the place is not known, as it depends on the folder that the program is started in. */
function headOf(program: string, path: string): string {
  const places = basename(program) === program ? path.split(delimiter).map((folder) => join(folder, program)) : [program];
  for (const place of places) {
    if (!isAbsolute(place)) return '';
    const head = readHead(place);
    if (head !== undefined) return head;
  }
  return '';
}

function readHead(path: string): string | undefined {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    const bytes = Buffer.alloc(HEAD_BYTES);
    return bytes.toString('latin1', 0, readSync(file, bytes));
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
