import { compareSchemas } from '../../src/schemas/load.ts';

export type Texts = Record<string, string>;

export function treeOf(texts: Texts, reads: string[][] = []) {
  return {
    paths: Object.keys(texts),
    has: (path: string) => Object.hasOwn(texts, path),
    matching: (pattern: string) => Object.keys(texts).filter((path) => new RegExp(pattern, 'm').test(texts[path]!)),
    read(paths: string[]) {
      reads.push(paths);
      return paths.map((path) => texts[path]!);
    },
  };
}

/** `renames` maps a new path to its old one. */
export function compare(before: Texts, after: Texts, renames: Texts = {}, reads: string[][] = []) {
  const changes = [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .filter((path) => before[path] !== after[path] && !Object.values(renames).includes(path))
    .map((path) => ({
      path,
      from: renames[path],
      status: renames[path] ? 'renamed' : !(path in before) ? 'added' : path in after ? 'modified' : 'deleted',
      line: 1,
      changedLines: 1,
    }));
  return compareSchemas({ before: treeOf(before, reads), after: treeOf(after, reads), changes } as never);
}

export const schemaFile = (schema: object) => ({
  'thing.json': JSON.stringify({ $schema: 'https://json-schema.org/draft/2020-12/schema', ...schema }, null, 1),
});
