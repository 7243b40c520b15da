export { packageEntries, upgradesOf, type PackageEntries } from './exports/entries/entries.ts';
export { namedBoundary, needsContent } from './schemas/boundaries.ts';
export { compareSchemas, listSchemas, type FileTree } from './schemas/load.ts';
export { isNamedAsDocument, mayHoldSchema, SCHEMA_PATHS } from './schemas/sniff.ts';
