// Remembers the files whose imports a runner with aliases or mocks follows just as the stored edges have them.
import type { Memos } from '@oguard/store';
import { digest } from '@oguard/util';

/** Files are given by their places in the tree. */
export class Confirmed {
  private readonly marks: Buffer;
  private isSaved = true;

  /** `view` tells one runner's aliases from another's. `stamp` names the tree of the stored edges, from which the `edited` files differ. */
  constructor(
    private readonly memos: Memos,
    private readonly view: string,
    private readonly stamp: string,
    private readonly edited: Uint8Array,
  ) {
    this.marks = Buffer.alloc(Math.ceil(edited.length / 8));
    this.marks.write((memos.get('confirmed', digest(view), stamp) as string | undefined) ?? '', 'base64');
  }

  has(place: number): boolean {
    return !this.edited[place] && (this.marks[place >> 3]! & (1 << (place & 7))) !== 0;
  }

  add(place: number): void {
    if (this.edited[place] || this.has(place)) return;
    this.marks[place >> 3]! |= 1 << (place & 7);
    this.isSaved = false;
  }

  save(): void {
    if (!this.isSaved) this.memos.put('confirmed', digest(this.view), this.stamp, this.marks.toString('base64'));
    this.isSaved = true;
  }
}
