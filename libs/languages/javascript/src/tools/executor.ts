// Nx's test and lint executors as the commands that they amount to, so that those can be pointed at chosen files.

export type ExecutorOptions = Record<string, unknown>;

/** Paths are from the workspace's folder. `root` is the project's, and `has` tells whether a file exists. */
export type Executor = (
  options: ExecutorOptions,
  root: string,
  has: (path: string) => boolean,
) => { cwd: string; words: string[]; env?: Record<string, string> };

/** An option's value or values, as words. */
export const wordsOfOption = (value: unknown): string[] =>
  [value].flat().flatMap((each) => (typeof each === 'string' || typeof each === 'number' ? String(each) : []));

/** A runner's executor hands on whatever options are not its `own`. */
export function runnerFlags(options: ExecutorOptions, own: RegExp): string[] {
  const handedOn = Object.entries(options)
    .filter(([name]) => !own.test(name))
    .flatMap(([name, value]) => {
      if (typeof value === 'boolean') return value ? `--${name}` : `--no-${name}`;
      return wordsOfOption(value).map((each) => `--${name}=${each}`);
    });
  return (options.codeCoverage ?? options.coverage) === true ? ['--coverage', ...handedOn] : handedOn;
}
