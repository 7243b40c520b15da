// Paths from the repository root, with forward slashes. The root itself is `.`.

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const folderOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf('/'), 0)) || '.';

/** A folder and those above it, up to the root. */
export const foldersUpFrom = (folder: string): string[] =>
  folder === '.' ? ['.'] : [folder, ...foldersUpFrom(folderOf(folder))];

export const isInside = (path: string, folder: string): boolean =>
  folder === '.' || (path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/'));

/** Finds the deepest of some folders that holds a path. */
export function folderLookup<T>(entries: Iterable<[string, T]>): (path: string) => T | undefined {
  const byFolder = new Map(entries);
  return (path) => {
    for (let folder = path; folder !== ''; folder = folder.slice(0, Math.max(folder.lastIndexOf('/'), 0))) {
      const found = byFolder.get(folder);
      if (found !== undefined) return found;
    }
    return byFolder.get('.');
  };
}
