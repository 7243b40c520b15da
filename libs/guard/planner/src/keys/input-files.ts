// The tracked files that go into a key.
import type { Key, Tree } from '@oguard/model';
import { digest } from '@oguard/util';

const FILES_IN_A_PART = 256;

/** It digests the files in parts, so that the digest with a few other blobs costs little, however many files there are. */
export class InputFiles {
  readonly paths: string[];
  private readonly parts: Key[];

  constructor(
    paths: string[],
    private readonly blobs: Tree['files'],
  ) {
    this.paths = paths.toSorted().filter((path, at, sorted) => path !== sorted[at - 1]);
    const length = Math.ceil(this.paths.length / FILES_IN_A_PART);
    this.parts = Array.from({ length }, (_, part) => this.digestOfPart(part, (path) => blobs.get(path)));
  }

  /** The digest of their names and content, if the given files had these blobs. */
  digestWith(others: ReadonlyMap<string, string | undefined>): Key {
    const blobOf = (path: string): string | undefined => (others.has(path) ? others : this.blobs).get(path);
    const differing = new Set<number>();
    for (const [path, blob] of others) if (blob !== this.blobs.get(path)) differing.add(this.partHolding(path));
    return digest(this.parts.map((known, part) => (differing.has(part) ? this.digestOfPart(part, blobOf) : known)));
  }

  /** The part in which a path stands, or would stand. */
  private partHolding(path: string): number {
    return this.parts.findLastIndex((_, part) => this.paths[part * FILES_IN_A_PART]! <= path);
  }

  private digestOfPart(part: number, blobOf: (path: string) => string | undefined): Key {
    const paths = this.paths.slice(part * FILES_IN_A_PART, (part + 1) * FILES_IN_A_PART);
    return digest(paths.join('/./'), paths.map(blobOf).join());
  }
}
