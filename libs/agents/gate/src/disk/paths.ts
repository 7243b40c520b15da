import { basename, dirname, resolve } from 'node:path';
import { from, isGlob, matcher, replaceHoles, startsWithHole, TooComplex, type Call } from '@oguard/shell';
import type { ShellContext } from '../context.ts';
import { kindOf, namesIn, realPath } from './files.ts';

const MOST_MATCHES = 50_000;

/** Stands in a path for folders that were not searched. */
export const ANY_DEPTH = '/…/';

export interface Target {
  /** Absolute and free of links if it is `here`. Otherwise as written, with holes. */
  path: string;
  where: 'here' | 'remote' | 'unknown';
}

export const within = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder === '/' ? '/' : `${folder}/`);

/** The paths that an argument names. With `follow`, a link at the end counts as what it points to. */
export function targetsOf(arg: string, { cwd, elsewhere }: Call, context: ShellContext, follow = false): Target[] {
  const { holes } = context;
  const paths = holes.fill(arg).flatMap((path) => (path === '' ? [] : holes.fill(from(cwd, path))));
  return paths.flatMap((written): Target[] => {
    if (elsewhere?.kind === 'remote') return [{ path: written, where: 'remote' }];
    const mount = elsewhere?.mounts.find(([inside]) => within(resolve(written), inside));
    if (elsewhere && !mount) return [];
    const path = mount ? (holes.fill(mount[1])[0] ?? mount[1]) + resolve(written).slice(mount[0].length) : written;
    if (startsWithHole(path)) return [{ path, where: 'unknown' }];
    return expand(replaceHoles(path, '*'), context).map((match) => ({
      path: follow || /\/\.{0,2}$/.test(match) ? realPath(match) : resolve(realPath(dirname(match)), basename(match)),
      where: 'here',
    }));
  });
}

/** A pattern that matches nothing stays as it is, as in the shell. */
function expand(pattern: string, context: ShellContext): string[] {
  if (!isGlob(pattern) || kindOf(pattern)) return [pattern];
  const [, everythingIn] = /^(.*)\/\*+\/?$/.exec(pattern) ?? [];
  // These are named as a whole, rather than by whichever entry comes first.
  const { home, temps } = context.landmarks;
  if (everythingIn !== undefined && ['/', home, ...temps].includes(realPath(everythingIn || '/'))) return [`${everythingIn}/*`];
  let matches = [''];
  for (const segment of pattern.split('/').slice(1)) {
    const test = matcher(segment);
    matches = matches.flatMap((folder) => {
      if (!isGlob(segment) || kindOf(`${folder}/${segment}`)) return [`${folder}/${segment}`];
      if (segment === '**') return foldersUnder(folder);
      const names = namesIn(`${folder}/`).filter((name) => test.test(name) && (segment.startsWith('.') || !name.startsWith('.')));
      return names.map((name) => `${folder}/${name}`);
    });
    if (matches.length > MOST_MATCHES) throw new TooComplex();
  }
  const existing = matches.filter((match) => kindOf(match));
  return existing.length > 0 ? existing : [pattern];
}

function foldersUnder(top: string): string[] {
  const folders = [top];
  for (const folder of folders) {
    if (folders.length > MOST_MATCHES / 10) throw new TooComplex();
    for (const name of namesIn(`${folder}/`))
      if (!/^(\.|node_modules$)/.test(name) && kindOf(`${folder}/${name}`) === 'folder') folders.push(`${folder}/${name}`);
  }
  return folders;
}
