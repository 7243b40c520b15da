// What stands in for POSIX on Windows.
import { existsSync } from 'node:fs';
import { delimiter, join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ancestors } from '../files/files.ts';

/** Every line that the guard runs is POSIX shell text. Git for Windows brings a shell, a few folders from its `git.exe`. */
export function posixShell(platform = process.platform, path = process.env.PATH ?? ''): string {
  if (platform !== 'win32') return existsSync('/bin/sh') ? '/bin/sh' : 'sh';
  const folders = path.split(delimiter).filter((folder) => existsSync(join(folder, 'git.exe')));
  const candidates = folders.flatMap((folder) => ancestors(folder).slice(0, 3)).map((folder) => join(folder, 'bin', 'sh.exe'));
  return candidates.find((shell) => existsSync(shell)) ?? 'sh.exe';
}

const escaped = (text: string): string => text.replace(/\W/g, '\\$&');

// A short root such as /app is also the start of other words.
const [BEFORE, AFTER] = [String.raw`(?<=^|[^\w.}-]|\\[nt]|\dm)`, String.raw`(?![\w-])`];

/** Writes paths under the given folders from `{root}`, with forward slashes, in plain text and in JSON. */
export function rootsHidden(dirs: string[], separator: string = sep): (text: string) => string {
  const steps = dirs.flatMap((dir): ((text: string) => string)[] => {
    const windows = separator === '\\';
    const forward = [pathToFileURL(dir, { windows }).href, windows ? dir.replaceAll('\\', '/') : dir].map((form) => {
      const pattern = new RegExp(BEFORE + escaped(form) + AFTER, 'g');
      return (text: string) => text.replace(pattern, '{root}');
    });
    const backward = (windows ? ['\\\\', '\\'] : []).map((slash) => {
      const pattern = new RegExp(
        `${BEFORE}${escaped(dir.replaceAll('\\', slash))}${AFTER}((?:${escaped(slash)}[^\\\\\\n":]+)*)`,
        'g',
      );
      return (text: string) => text.replace(pattern, (_, rest: string) => `{root}${rest.replaceAll(slash, '/')}`);
    });
    return [...forward, ...backward];
  });
  return (text) => steps.reduce((result, step) => step(result), text);
}
