import { unique, type Change } from '@oguard/model';
import {
  declaresSchema,
  isAmongSchemas,
  isNamedAsApi,
  isPublic,
  mayHoldSchema,
  refersToOtherFiles,
  resemblesSchema,
} from './sniff.ts';

export interface FileTree {
  paths: Iterable<string>;
  has(path: string): boolean;
  /** Each call starts a process. */
  read(paths: string[]): string[];
}

export interface Revision {
  before: FileTree;
  after: FileTree;
  changes: Change[];
  /** Shell text that shows how these files changed. It becomes the `reproduce` of each break. */
  showChange?: (paths: string[]) => string;
}

export type Side = 'before' | 'after';

const FILES_PER_READ = 2000;

/** The texts of both states. A file that did not change is read once. */
export class Files {
  readonly changes: Change[];
  readonly changed: ReadonlySet<string>;
  readonly showChange: Revision['showChange'];
  private readonly trees: Record<Side, FileTree>;
  private readonly texts = { before: new Map<string, string>(), after: new Map<string, string>() };
  private unchangedSchemas: string[] | undefined;

  constructor({ before, after, changes, showChange }: Revision) {
    this.showChange = showChange;
    this.trees = { before, after };
    this.changes = changes;
    this.changed = new Set(changes.flatMap(({ path, from }) => (from === undefined ? [path] : [from, path])));
  }

  mayTouchSchema(): boolean {
    return this.changedSchemas('after').length > 0 || this.changedSchemas('before').length > 0 || this.mayTouchSplitApi();
  }

  /** A fragment may have no telltale keyword, so where an API is spread over files, any changed data may be a part of it. */
  private mayTouchSplitApi(): boolean {
    if (![...this.changed].some(mayHoldSchema)) return false;
    const apis = [...this.trees.after.paths].filter((path) => mayHoldSchema(path) && isNamedAsApi(path) && isPublic(path));
    this.load('after', apis);
    return apis.map((path) => this.texts.after.get(path)!).some((text) => declaresSchema(text) && refersToOtherFiles(text));
  }

  text(side: Side, path: string): string | undefined {
    if (!this.trees[side].has(path)) return undefined;
    const holder = this.changed.has(path) ? side : 'after';
    this.load(holder, [path]);
    return this.texts[holder].get(path);
  }

  /** Every file that resembles a schema, changed or not. A reference leaves no trace in its target, so all must be read. */
  schemas(side: Side): string[] {
    this.unchangedSchemas ??= this.search();
    return [...this.changedSchemas(side), ...this.unchangedSchemas].toSorted();
  }

  private changedSchemas(side: Side): string[] {
    const paths = [...this.changed].filter((path) => mayHoldSchema(path) && this.trees[side].has(path));
    this.load(side, paths);
    return paths.filter((path) => isAmongSchemas(path) || resemblesSchema(this.texts[side].get(path)!));
  }

  private search(): string[] {
    const paths = [...this.trees.after.paths].filter((path) => !this.changed.has(path) && mayHoldSchema(path) && isPublic(path));
    const found: string[] = [];
    for (let start = 0; start < paths.length; start += FILES_PER_READ) {
      const batch = paths.slice(start, start + FILES_PER_READ);
      this.load('after', batch);
      for (const path of batch) {
        const text = this.texts.after.get(path)!;
        if (resemblesSchema(text)) found.push(path);
        // A small file may be a fragment with no telltale keyword; a large one is data.
        else if (text.length > 2000) this.texts.after.delete(path);
      }
    }
    return found;
  }

  private load(side: Side, paths: string[]): void {
    const missing = unique(paths).filter((path) => !this.texts[side].has(path));
    if (missing.length === 0) return;
    const texts = this.trees[side].read(missing);
    for (const [index, path] of missing.entries()) this.texts[side].set(path, (texts[index] ?? '').replace(/^\uFEFF/, ''));
  }
}
