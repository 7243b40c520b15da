import { posix } from 'node:path';
import { baseName, folderOf, isInside, isTestSide, languageOf, unique } from '@oguard/util';

const foldersAbove = (path: string): string[] => (path === '.' ? [] : [folderOf(path), ...foldersAbove(folderOf(path))]);

/** Whether an import could have led to a file that is gone. */
export function couldName(from: string, specifier: string, gone: string): boolean {
  const isAround = specifier === '.' && /^(__init__|conftest)\.py$/.test(baseName(gone)) && isInside(from, folderOf(gone));
  return isAround || specifier.split('.').includes(baseName(gone.replace(/(\/__init__)?\.pyi?$/, '')));
}

/** Finds modules without knowing `sys.path`: any folder that is no package may be on it. */
export class PythonModules {
  /** For each top-level name, the folders that hold it. */
  private readonly bases = new Map<string, Set<string>>();

  constructor(
    private readonly files: ReadonlyMap<string, unknown>,
    private readonly ownerOf: (path: string) => unknown,
  ) {
    for (const file of files.keys()) {
      if (languageOf(file) !== 'python') continue;
      for (let path = file.replace(/\.pyi?$/, ''); path !== '.'; path = folderOf(path)) {
        const [name, base] = [baseName(path), folderOf(path)];
        if (base === '.' || !files.has(`${base}/__init__.py`))
          this.bases.set(name, (this.bases.get(name) ?? new Set()).add(base));
      }
    }
  }

  /** Every file that the import runs: the module, and the packages on the way to it. None for one from outside. */
  resolve(from: string, specifier: string): string[] {
    if (specifier === '.') return this.around(from);
    const dots = /^\.*/.exec(specifier)![0].length;
    const names = specifier.slice(dots).split('.').filter(Boolean);
    if (dots > 0) {
      const base = foldersAbove(from)[dots - 1];
      return base === undefined ? [] : [...this.existing([posix.join(base, '__init__.py')]), ...this.along(base, names)];
    }
    const found = [...(this.bases.get(names[0]!) ?? [])]
      .map((base) => this.along(base, names))
      .filter((files) => files.length > 0);
    // Each unit may have its own `tests` or `utils`. A namespace package has parts in several.
    const deepest = Math.max(...found.map((files) => files.length));
    const own = found.filter((files) => this.ownerOf(files[0]!) === this.ownerOf(from) && files.length === deepest);
    return unique((own.length > 0 ? own : found).flat());
  }

  private around(file: string): string[] {
    const names = isTestSide(file) ? ['__init__.py', 'conftest.py'] : ['__init__.py'];
    return this.existing(foldersAbove(file).flatMap((folder) => names.map((name) => posix.join(folder, name)))).filter(
      (path) => path !== file,
    );
  }

  private along(base: string, names: string[]): string[] {
    return names.flatMap((_, index) => {
      const stem = posix.join(base, ...names.slice(0, index + 1));
      return this.existing([`${stem}/__init__.py`, `${stem}.py`, `${stem}.pyi`]);
    });
  }

  private existing(paths: string[]): string[] {
    return paths.filter((path) => this.files.has(path));
  }
}
