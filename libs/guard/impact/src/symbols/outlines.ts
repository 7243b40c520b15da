import type { Trees } from '@oguard/git';
import type { Outline } from '@oguard/javascript';
import { buildId } from '@oguard/os';
import type { Memos } from '@oguard/store';
import { groupBy } from '@oguard/util';
import { outlineFile } from './outline.ts';

/** Each path keeps one outline on each shelf, so the store does not grow with the edits. */
const SHELVES = { before: 'outline-before', after: 'outline-after', recorded: 'outline-recorded' };
const BATCH = 500;

interface Version {
  path: string;
  blob: string | undefined;
  role: keyof typeof SHELVES;
}

const stampOf = (blob: string): string => `${buildId()} ${blob}`;

/** Outlines of files by their content, each parsed once. */
export class Outlines {
  private readonly known = new Map<string, Outline>();
  private readonly latest = new Map<string, Outline>();

  constructor(
    private readonly trees: Trees,
    private readonly memos: Memos,
    private readonly isSource: (path: string) => boolean,
  ) {}

  of(path: string, blob: string | undefined, role: keyof typeof SHELVES): Outline | undefined {
    return this.ofAll([{ path, blob, role }])[0];
  }

  /** Each read starts git and each write is a transaction, so many files are taken together. */
  ofAll(versions: Version[]): (Outline | undefined)[] {
    const unknown = versions.filter(({ path, blob }) => blob !== undefined && this.isSource(path) && !this.recall(path, blob));
    for (let start = 0; start < unknown.length; start += BATCH) {
      const batch = unknown.slice(start, start + BATCH);
      const texts = this.trees.readBlobs(batch.map(({ blob }) => blob!));
      const made = batch.map(({ path, blob, role }, index) => {
        const value = this.known.get(`${path} ${blob}`) ?? outlineFile(path, texts[index]!, this.latest.get(path));
        this.keep(path, blob!, value);
        return { name: path, stamp: stampOf(blob!), value, role };
      });
      for (const entries of groupBy(made, ({ role }) => role).values()) this.memos.putAll(SHELVES[entries[0].role], entries);
    }
    return versions.map(({ path, blob }) => this.known.get(`${path} ${blob}`));
  }

  private recall(path: string, blob: string): boolean {
    let outline = this.known.get(`${path} ${blob}`);
    for (const shelf of Object.values(SHELVES)) outline ??= this.memos.get(shelf, path, stampOf(blob)) as Outline | undefined;
    if (outline) this.keep(path, blob, outline);
    return outline !== undefined;
  }

  private keep(path: string, blob: string, outline: Outline): void {
    this.known.set(`${path} ${blob}`, outline);
    this.latest.set(path, outline);
  }
}
