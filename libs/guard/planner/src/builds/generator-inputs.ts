import type { Command, GeneratorRun, PathChange } from '@oguard/model';
import { baseName, folderOf, inputName, isCode, isInside, isLockfile, isProse } from '@oguard/util';

const NO_SCHEMA = /(^|\/)\.|\.(css|scss|less|html|svg|png|jpe?g|gif|webp|ico|woff2?|snap)$/;

/** The changed files that a generator may read. */
export function generatorInputsAmong(changes: PathChange[], { line, cwd }: Command, run: GeneratorRun | undefined): string[] {
  const named = line.split(/[\s'"=<>()]+/).flatMap((word) => {
    const path = word.replace(/^\.\/|\/?[^/]*\*.*$|\/$/g, '');
    return path === '' || path === '.' ? [] : cwd === '.' ? path : `${cwd}/${path}`;
  });
  const wasSeen = (kind: 'read' | 'load' | 'probe' | 'list', path: string): boolean =>
    run?.inputs[inputName(kind, path)] !== undefined;
  const mayRead = ({ path, status }: PathChange): boolean => {
    // Node reads manifests to load any module.
    if (baseName(path) === 'package.json' || isLockfile(path)) return false;
    if (wasSeen('read', path) || wasSeen('load', path) || named.some((each) => isInside(path, each))) return true;
    const folders = [folderOf(path), folderOf(folderOf(path))];
    if (status !== 'modified' && (wasSeen('probe', path) || folders.some((folder) => wasSeen('list', folder)))) return true;
    return !run?.isComplete && !isCode(path) && !isProse(path) && !NO_SCHEMA.test(path);
  };
  return changes.filter(mayRead).map(({ path }) => path);
}
