/** The files of a tree that has the same paths as another, and other content in a few. It spares copying a large list. */
export class EditedFiles implements ReadonlyMap<string, string> {
  constructor(
    private readonly base: ReadonlyMap<string, string>,
    private readonly edits: ReadonlyMap<string, string>,
  ) {}

  get size(): number {
    return this.base.size;
  }

  get(path: string): string | undefined {
    return this.edits.get(path) ?? this.base.get(path);
  }

  has(path: string): boolean {
    return this.base.has(path);
  }

  keys(): MapIterator<string> {
    return this.base.keys();
  }

  *values(): MapIterator<string> {
    for (const [, blob] of this) yield blob;
  }

  *entries(): MapIterator<[string, string]> {
    for (const [path, blob] of this.base) yield [path, this.edits.get(path) ?? blob];
  }

  [Symbol.iterator](): MapIterator<[string, string]> {
    return this.entries();
  }

  forEach(visit: (blob: string, path: string, files: this) => void): void {
    this.base.forEach((blob, path) => visit(this.edits.get(path) ?? blob, path, this));
  }
}
