import type { Trees } from '@oguard/git';
import { nameTableOf, type NameTable } from '@oguard/javascript';
import { buildId } from '@oguard/os';
import type { Memos } from '@oguard/store';
import { isCode } from '@oguard/util';

/** Each path keeps one table on each shelf, so the store does not grow with the edits. */
const SHELVES = { before: 'names-before', after: 'names-after', recorded: 'names-recorded' };
const BATCH = 200;

type Side = keyof typeof SHELVES;

/** Tables of names by their files' content, each parsed once. A file whose names cannot be read has none. */
export class NameTables {
  private readonly known = new Map<string, NameTable | null>();

  constructor(
    private readonly trees: Pick<Trees, 'readBlobs'>,
    private readonly memos: Memos,
  ) {}

  of(path: string, blob: string | undefined, side: Side): NameTable | undefined {
    this.load([[path, blob]], side);
    return this.known.get(`${path} ${blob}`) ?? undefined;
  }

  /** Each read starts git and each write is a transaction, so many files are taken together. */
  load(versions: [path: string, blob: string | undefined][], side: Side): void {
    const unknown = versions.filter(([path, blob]) => blob !== undefined && isCode(path) && !this.recall(path, blob));
    for (let start = 0; start < unknown.length; start += BATCH) {
      const batch = unknown.slice(start, start + BATCH) as [string, string][];
      const texts = this.trees.readBlobs(batch.map(([, blob]) => blob));
      const made = batch.map(([path, blob], index) => {
        const value = nameTableOf(path, texts[index]!) ?? null;
        this.known.set(`${path} ${blob}`, value);
        return { name: path, stamp: stampOf(blob), value };
      });
      this.memos.putAll(SHELVES[side], made);
    }
  }

  private recall(path: string, blob: string): boolean {
    if (this.known.has(`${path} ${blob}`)) return true;
    for (const shelf of Object.values(SHELVES)) {
      const table = this.memos.get(shelf, path, stampOf(blob)) as NameTable | null | undefined;
      if (table === undefined) continue;
      this.known.set(`${path} ${blob}`, table);
      return true;
    }
    return false;
  }
}

const stampOf = (blob: string): string => `${buildId()} ${blob}`;
