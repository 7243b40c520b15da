import { posix } from 'node:path';

/** An argument of the form `NOW` or `BEFORE=NOW`. `exists` settles it for a folder with `=` in its name. */
export function foldersIn(argument: string, exists: (folder: string) => boolean): [before: string, now: string] {
  const tidy = (folder: string): string => posix.join(folder, '.');
  const split = argument.indexOf('=');
  if (split < 0 || exists(tidy(argument))) return [tidy(argument), tidy(argument)];
  return [tidy(argument.slice(0, split)), tidy(argument.slice(split + 1))];
}
