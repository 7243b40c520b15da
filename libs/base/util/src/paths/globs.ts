import picomatch from 'picomatch';
import { GuardError } from '../error.ts';
import { clip } from '../text/wording.ts';

const LONGEST_GLOB = 16_000;

const SPECIAL = /[*?[\]{}()!+@|^$"]/g;

/** A folder may be named like a pattern, as `app/(shop)/[id]` is, so each leading part of a glob is also taken as it stands. */
function readingsOf(glob: string): string[] {
  const parts = glob.split('/');
  const literal = parts.map((part) => part.replace(SPECIAL, '\\$&'));
  const named = parts.flatMap((part, at) => (/[[{(!"]/.test(part) ? at + 1 : []));
  return [glob, ...named.map((count) => [...literal.slice(0, count), ...parts.slice(count)].join('/'))];
}

/** Matches paths against globs. A plain folder stands for all that it holds. */
export function matcher(globs: string[]): (path: string) => boolean {
  const long = globs.find((glob) => glob.length > LONGEST_GLOB);
  if (long)
    throw new GuardError(
      'too-large',
      `The glob ${clip(long, 60)} is longer than 16,000 characters.`,
      'Make it a list of shorter ones.',
    );
  const clean = globs.map((glob) =>
    glob
      .replaceAll('\\', '/')
      .replace(/^(!?)\.?\//, '$1')
      .replace(/\/$/, ''),
  );
  const compile = (patterns: string[]): ((path: string) => boolean) => {
    const expanded = patterns
      .flatMap(readingsOf)
      .flatMap((glob) => (glob === '.' || glob === '' ? ['**'] : [glob, `${glob}/**`]));
    return expanded.length > 0 ? picomatch(expanded, { dot: true, flags: 's' }) : () => false;
  };
  const included = compile(clean.filter((glob) => !glob.startsWith('!')));
  const excluded = compile(clean.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return (path) => included(path) && !excluded(path);
}
