// Loads the comparison of schemas only when it is needed.
import type { BoundaryReport } from '@oguard/model';
import { Files, type FileTree, type Revision } from './files.ts';
import type { SchemaDocument } from './kinds.ts';

export type { FileTree, Revision, SchemaDocument };

/** What a change does to the consumers of the repository's OpenAPI documents and JSON Schemas. */
export async function compareSchemas(revision: Revision): Promise<BoundaryReport> {
  const files = new Files(revision);
  if (!files.mayTouchSchema()) return { changes: [], unknowns: [] };
  const { compareDocuments } = await import('./compare.ts');
  return compareDocuments(files);
}

/** A tree's public schema documents, by path. It reads every JSON and YAML file. */
export async function listSchemas(tree: FileTree): Promise<SchemaDocument[]> {
  const { documentsOf } = await import('./discover.ts');
  return documentsOf(new Files({ before: tree, after: tree, changes: [] }));
}
