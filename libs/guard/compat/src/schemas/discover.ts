// Which documents a change bears on, and which of the baseline's each one continues.
import { baseName } from '@oguard/util';
import type { Files } from './files.ts';
import { declaresDraft, isEvent, kindOf, type Kind, type SchemaDocument } from './kinds.ts';
import { reachOf } from './reading/reach.ts';
import { idOf } from './reading/references.ts';
import { Sameness } from './reading/sameness.ts';
import { State, type Source } from './reading/source.ts';
import { isPublic, refersToOtherFiles } from './sniff.ts';

export interface Document {
  source: Source;
  kind: Kind;
  /** The other documents that refer to it. */
  users: Document[];
}

/** A JSON Schema that does not say that it is one, and that others refer to, is only a part of them. */
export const isFragment = ({ source, kind, users }: Document): boolean =>
  kind === 'json-schema' &&
  !declaresDraft(source.root) &&
  !isEvent(source) &&
  users.some(
    (user) => user.kind !== 'json-schema' || declaresDraft(user.source.root) || !reachOf(source).sources.has(user.source),
  );

/** The public documents among the files that are wanted. */
export function survey(state: State, isWanted: (path: string) => boolean): Map<string, Document> {
  const { files, side } = state;
  const isLinked = (path: string): boolean => refersToOtherFiles(files.text(side, path)!);
  const documents = new Map<string, Document>();
  for (const path of files.schemas(side)) {
    if (!isPublic(path) || !(isWanted(path) || isLinked(path))) continue;
    const source = state.source(path)!;
    const kind = kindOf(source);
    if (kind) documents.set(path, { source, kind, users: [] });
  }
  for (const [path, document] of documents)
    if (isLinked(path))
      for (const source of reachOf(document.source).sources)
        if (source !== document.source) documents.get(source.path)?.users.push(document);
  return documents;
}

export function documentsOf(files: Files): SchemaDocument[] {
  return [...survey(new State('after', files), () => true).values()]
    .filter((document) => !isFragment(document))
    .map(({ source, kind }) => ({ path: source.path, kind, event: kind === 'json-schema' && isEvent(source) }));
}

export const isTouched = (source: Source): boolean =>
  [...reachOf(source).sources].some(({ path }) => source.state.files.changed.has(path));

function traitsOf({ source: { root } }: Document): Set<string> {
  const maps = ['paths', 'webhooks', 'properties', '$defs', 'definitions'].map((key) => root.at(key));
  return new Set([...maps, root.at('components').at('schemas')].flatMap(({ keys }) => keys));
}

/** The added document that a deleted one became. Git sees no rename when JSON turns into YAML. */
export function successorOf(old: Document, added: Document[]): Document | undefined {
  const marks = ({ source: { path, root } }: Document): unknown[] => [
    baseName(path).replace(/(\.schema)?\.\w+$/, ''),
    idOf(root),
    root.get('title') ?? root.at('info').get('title'),
  ];
  const [own, ownMarks] = [traitsOf(old), marks(old)];
  const folder = ({ source: { path } }: Document): string => path.slice(0, -baseName(path).length);
  const scored = added
    .filter(({ kind }) => (kind === 'json-schema') === (old.kind === 'json-schema'))
    .map((document) => {
      const traits = traitsOf(document);
      const shared = [...own].filter((trait) => traits.has(trait)).length;
      const isCopy = own.size + traits.size === 0 && new Sameness(true).holds(old.source.root, document.source.root);
      const overlap = isCopy ? 1 : shared / Math.max(own.size, traits.size, 1);
      const named = marks(document).filter((mark, index) => mark !== undefined && mark === ownMarks[index]).length;
      const isNear = folder(document) === folder(old);
      // Unrelated documents share a name such as `schema`, or a few properties such as `id`.
      const fits = overlap >= 0.8 || named > 1 || (named > 0 && (isNear || overlap >= 0.3));
      return { document, fits, score: named + overlap + Number(isNear) / 10 };
    });
  return scored.filter(({ fits }) => fits).toSorted((a, b) => b.score - a.score)[0]?.document;
}
