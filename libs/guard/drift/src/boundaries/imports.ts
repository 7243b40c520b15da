// Works out which imports a change adds.
import { posix } from 'node:path';
import { isRelative, scanFile, stemOf, type Link } from '@oguard/impact';
import { isCode } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';

export interface NewImport {
  file: string;
  link: Link;
}

export interface ImportChanges {
  added: NewImport[];
  /** Changed files whose imports differ in any way, as they stand now. */
  files: string[];
}

/** Statements that load a module. Whether one is for types alone matters to a cycle. */
const importLines = (text: string): string =>
  (text.match(/^[ \t]*(import|export)\b(?:(?!^export )[^;'"()=])*?['"][^'"\n]+['"]|\b(require|import)\s*\([^)]*\)/gm) ?? [])
    .join()
    .replace(/\s/g, '');

/** The imports that the change adds. One that only follows a moved file is not new, unless its own file changed project. */
export function importChanges(diff: Diff): ImportChanges {
  const { graph } = diff.analysis;
  const moved = new Map(diff.changes.map((change) => [stemOf(oldPathOf(change)), stemOf(change.path)]));
  const targetOf = (file: string, specifier: string): string =>
    isRelative(specifier) ? stemOf(posix.join(posix.dirname(file), specifier)) : specifier;
  const changed = diff.changes.filter(
    (change) =>
      isCode(change.path) &&
      change.status !== 'deleted' &&
      !change.syntaxError &&
      !change.cosmetic &&
      (change.status !== 'modified' || importLines(diff.before(change.path)!) !== importLines(diff.now(change.path)!)),
  );
  const added = changed.flatMap((change) => {
    const from = oldPathOf(change);
    const old = graph.ownerOf(from) === graph.ownerOf(change.path) ? scanFile(from, diff.before(from) ?? '').imports : [];
    const had = new Set(old.map(({ specifier }) => targetOf(from, specifier)).map((target) => moved.get(target) ?? target));
    return (graph.modules.get(change.path)?.links ?? [])
      .filter(({ kind, specifier }) => kind !== 'optional' && kind !== 'prefix' && !had.has(targetOf(change.path, specifier)))
      .map((link) => ({ file: change.path, link }));
  });
  return { added, files: changed.map(({ path }) => path) };
}

/** The other projects that an import leads into. */
export const projectsBehind = (diff: Diff, { file, link }: NewImport): string[] =>
  [...new Set([...link.files.map((path) => diff.analysis.ownerOf(path)), ...(link.output ? [link.output.project] : [])])].filter(
    (name) => name !== diff.analysis.ownerOf(file) && !diff.analysis.graph.isRoot(name),
  );
