import type { Change } from '@oguard/model';
import { baseName, unique } from '@oguard/util';
import { isAmongSchemas, isPublic, mayHoldSchema, resemblesSchema } from './sniff.ts';

export interface FileTree {
  paths: Iterable<string>;
  has(path: string): boolean;
  /** Each call starts a process. */
  read(paths: string[]): string[];
  /** The files with a line that matches an extended regular expression, among those that may hold a schema. */
  matching(pattern: string): string[];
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
/** A reference that does not start with `#`, or a discriminator's mapping. */
const NAMES_A_FILE = `[$]ref["']? *: *(["']?[^ "'#]|$)|discriminator["']? *:`;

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
    return this.changedSchemas('after').length > 0 || this.changedSchemas('before').length > 0 || this.mayTouchFragment();
  }

  /** A fragment may have no telltale keyword, and is then known only by the file that names it. */
  private mayTouchFragment(): boolean {
    const names = unique([...this.changed].filter(mayHoldSchema).flatMap((path) => [baseName(path), encodeURI(baseName(path))]));
    if (names.length === 0) return false;
    const users = this.trees.after.matching(NAMES_A_FILE).filter(mayHoldSchema);
    this.load('after', users);
    return users.some((path) => names.some((name) => this.texts.after.get(path)!.includes(name)));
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
