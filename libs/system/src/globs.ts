import picomatch from 'picomatch';

/** Matches paths against globs. A plain folder stands for all that it holds. */
export function matcher(globs: string[]): (path: string) => boolean {
  const clean = globs.map((glob) =>
    glob
      .replaceAll('\\', '/')
      .replace(/^(!?)\.?\//, '$1')
      .replace(/\/$/, ''),
  );
  const compile = (patterns: string[]): ((path: string) => boolean) => {
    const expanded = patterns.flatMap((glob) => (glob === '.' || glob === '' ? ['**'] : [glob, `${glob}/**`]));
    return expanded.length > 0 ? picomatch(expanded, { dot: true }) : () => false;
  };
  const included = compile(clean.filter((glob) => !glob.startsWith('!')));
  const excluded = compile(clean.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return (path) => included(path) && !excluded(path);
}
