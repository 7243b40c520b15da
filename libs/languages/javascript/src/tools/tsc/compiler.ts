// Which copy of TypeScript a command runs. A repository may install several, under other names.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Command } from '@oguard/model';
import { findInstalled, readText } from '@oguard/os';

const BY_PATH = /(?:^|\/)node_modules\/((?:@[^/]+\/)?[^/]+)\/(?:lib\/tsc\.js|bin\/tsc)$/;

/** The package in `node node_modules/typescript56/lib/tsc.js`. Undefined for a program that is called by its name. */
export const packageNamedBy = ({ launcher }: Pick<Command, 'launcher'>): string | undefined =>
  BY_PATH.exec(launcher.at(-1) ?? '')?.[1];

/** The file with the API of the compiler that a launcher starts from a folder. TypeScript 7, `tsgo` and `vue-tsc` have none. */
export function compilerApiOf(folder: string, launcher: string[]): string | undefined {
  const isByPath = packageNamedBy({ launcher }) !== undefined && launcher.slice(0, -1).every((word) => word === 'node');
  const program = isByPath ? resolve(folder, launcher.at(-1)!) : launcher.join(' ') === 'tsc' ? installedTsc(folder) : undefined;
  const api = program && join(dirname(program), '../lib/typescript.js');
  return api && existsSync(api) ? api : undefined;
}

/** The program is a link into its package, or a script that names the file there. */
function installedTsc(folder: string): string | undefined {
  const program = findInstalled(folder, '.bin/tsc');
  if (program === undefined) return undefined;
  const real = realpathSync(program);
  if (basename(dirname(real)) !== '.bin') return real;
  const named = /"\$basedir\w*\/([^"]+\/bin\/tsc)"/.exec(readText(real) ?? '')?.[1];
  return named && resolve(dirname(real), named);
}

/** An API that is installed beside a compiler which has none. It can compare declarations, though its errors may be others. */
export const spareApiIn = (folder: string): string | undefined => findInstalled(folder, 'typescript/lib/typescript.js');
