// The files that one program sees: those on disk, with others laid over them in memory.
import { posix } from 'node:path';
import type { Disk } from './disk.ts';

export interface Files extends Pick<Disk, 'fileExists' | 'directoryExists' | 'getDirectories' | 'realpath' | 'readFile'> {
  textOf(path: string): string | undefined;
}

export const onDisk = (disk: Disk): Files => ({
  fileExists: disk.fileExists,
  directoryExists: disk.directoryExists,
  getDirectories: disk.getDirectories,
  realpath: disk.realpath,
  readFile: disk.readFile,
  textOf: (path) => (disk.fileExists(path) ? disk.textOf(path) : undefined),
});

/** With other texts for some files. One without a text is not there. */
export const withTexts = (files: Files, texts: ReadonlyMap<string, string | undefined>): Files => ({
  ...files,
  fileExists: (path) => (texts.has(path) ? texts.get(path) !== undefined : files.fileExists(path)),
  textOf: (path) => (texts.has(path) ? texts.get(path) : files.textOf(path)),
});

/** With what `tsc --build` would have written by then. An import may come to it through a link in `node_modules`. */
export function withOutputs(files: Files, outputs: ReadonlyMap<string, () => string | undefined>): Files {
  if (outputs.size === 0) return files;
  const folders = new Set<string>();
  for (const path of outputs.keys())
    for (let folder = posix.dirname(path); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
  const behindLinks = (path: string): string => {
    const parent = posix.dirname(path);
    if (parent === path || !path.includes('/node_modules/')) return path;
    return files.directoryExists(path) ? files.realpath(path) : posix.join(behindLinks(parent), posix.basename(path));
  };
  return {
    ...files,
    fileExists: (path) => outputs.has(behindLinks(path)) || files.fileExists(path),
    directoryExists: (path) => files.directoryExists(path) || folders.has(behindLinks(path.replace(/\/$/, ''))),
    realpath: (path) => (outputs.has(behindLinks(path)) ? behindLinks(path) : files.realpath(path)),
    textOf: (path) => (outputs.has(path) ? outputs.get(path)!() : files.textOf(path)),
  };
}
