import type { Memos } from '@oguard/store';
import { buildId, type Trees } from '@oguard/system';
import { outlineFile, type Outline } from './syntax/outline.ts';

/** Each path keeps one outline on each shelf, so the store does not grow with the edits. */
const SHELVES = { before: 'outline-before', after: 'outline-after', recorded: 'outline-recorded' };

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
    if (blob === undefined || !this.isSource(path)) return undefined;
    const [name, stamp] = [`${path} ${blob}`, `${buildId()} ${blob}`];
    let outline = this.known.get(name);
    if (outline) return outline;
    for (const shelf of Object.values(SHELVES)) outline ??= this.memos.get(shelf, path, stamp) as Outline | undefined;
    if (!outline) {
      outline = outlineFile(path, this.trees.readBlobs([blob])[0]!, this.latest.get(path));
      this.memos.put(SHELVES[role], path, stamp, outline);
    }
    this.known.set(name, outline);
    this.latest.set(path, outline);
    return outline;
  }
}
