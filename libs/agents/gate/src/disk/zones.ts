// Sorts paths by who could bring them back.
import { dirname, relative } from 'node:path';
import type { ShellContext } from '../context.ts';
import { kindOf, worktreeOf } from './files.ts';
import { within } from './paths.ts';

/** Made by tools wherever it is found, even if nobody told git to ignore it. */
export const LITTER =
  /(^|\/)(node_modules|__pycache__|\.(pytest|mypy|ruff)_cache|\.turbo|\.DS_Store|\.eslintcache|nohup\.out)(\/|$)|\.(pyc|tsbuildinfo|log|pid)$/;

/** Output by convention. This decides only where git cannot be asked. */
export const OUTPUT = /(^|\/)(dist|build|coverage|target|\.next|\.nuxt|\.nx|\.cache|\.venv|tmp)(\/\*?)?$/;

/** Output that a repository's own step may clear, even if it is committed or nobody told git to ignore it. */
export const REBUILT = /(^|\/)(dist|build|out|coverage|\.nyc_output|target|\.next|\.nuxt|\.svelte-kit|\.cache)\//;

/** Ignored by git, yet no build brings it back. The guard's own database is nobody's work. */
export const PRECIOUS =
  /(?!.*\.oguard\/state\/)^.*((^|\/)(\.env(\.(?!example|sample|template)[\w.-]+)?|\.envrc|\.dev\.vars)$|\.(pem|key|p12|jks|keystore|sqlite3?|db|tfstate|tfvars)$)/;

const HOME_CACHES = [
  '.cache',
  'Library/Caches',
  'Library/Developer/Xcode/DerivedData',
  '.npm',
  '.pnpm-store',
  '.local/share/pnpm/store',
  '.yarn/cache',
  '.yarn/berry/cache',
  '.bun/install/cache',
  '.gradle/caches',
  '.m2/repository',
  '.cargo/registry',
  'go/pkg',
  '.node-gyp',
  '.nx',
];
const SYSTEM_CACHES = /^\/var\/(cache|lib\/apt\/lists)\//;

export type Zone = { kind: 'vital'; what: string } | { kind: 'worktree'; top: string } | { kind: 'scratch' | 'outside' };

/** What kind of place a real path is, which decides who could bring it back. */
export function zoneOf(path: string, context: ShellContext): Zone {
  const { home, root, temps } = context.landmarks;
  if (path === '/' || /^\/\*+$/.test(path)) return { kind: 'vital', what: 'the whole file system' };
  if (path === home || path === `${home}/*`) return { kind: 'vital', what: 'the home folder' };
  if (temps.includes(path.replace(/\/\*$/, '')))
    return { kind: 'vital', what: `the temporary files of every program, in ${path}` };
  if (path === root) return { kind: 'vital', what: 'the whole repository, with its history and uncommitted work' };
  if (root && within(root, path)) return { kind: 'vital', what: `${shown(path, context)}, which holds the whole repository` };
  if (within(home, path)) return { kind: 'vital', what: `${path}, which holds the home folder` };
  if (root && within(path, root)) return { kind: 'worktree', top: worktreeOf(path) ?? root };
  const fromHome = `${relative(home, path)}/`;
  if (HOME_CACHES.some((cache) => fromHome.startsWith(`${cache}/`)) || SYSTEM_CACHES.test(path)) return { kind: 'scratch' };
  // A home or a group of worktrees may itself be in the temporary folder, and is no more disposable for that.
  const kept = [home, ...(root ? [dirname(root)] : [])].filter((folder) => within(path, folder));
  const top = worktreeOf(path);
  // A linked worktree holds real work, wherever it is.
  if (top !== undefined && kindOf(`${top}/.git`) === 'file') return { kind: 'worktree', top };
  if (temps.some((temp) => within(path, temp) && !kept.some((folder) => folder !== temp && within(folder, temp))))
    return { kind: 'scratch' };
  return top === undefined || top === home ? { kind: 'outside' } : { kind: 'worktree', top };
}

/** A path as the user thinks of it. */
export function shown(path: string, context: ShellContext): string {
  const { home, root } = context.landmarks;
  if (root && path !== root && within(path, root)) return relative(root, path);
  return within(path, home) ? `~${path.slice(home.length)}` : path;
}
