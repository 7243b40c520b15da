import { statSync } from 'node:fs';
import { TIMEOUTS_IN_ALL } from '@oguard/common';
import { LARGEST_REPORT_MB, readText } from '@oguard/os';

/**
 * Tells a long run from a hung one. A test runner shows progress in a journal, which our reporter adds to as tests end.
 * Until there is a journal, and for any other command, output is the sign of progress.
 */
export class Progress {
  /** `silent`: no progress for the whole time limit. `endless`: progress, but no end and no finished test file. */
  overdue: 'silent' | 'endless' | undefined;
  private mark = '';
  private markedAt: number;
  private filesEnded = 0;
  private countedAt: number;
  private kept: string | undefined;

  constructor(
    private readonly journalPath: string,
    private readonly timeoutSeconds: number,
    private readonly now: () => number = () => performance.now(),
  ) {
    this.markedAt = this.countedAt = now();
  }

  /** `printed` is the length of the output so far. */
  isOverdue(printed: number): boolean {
    const [now, limitMs] = [this.now(), this.timeoutSeconds * 1000];
    const size = this.journalSize();
    const mark = size > 0 ? `journal ${size}` : `output ${printed}`;
    if (mark !== this.mark) [this.mark, this.markedAt] = [mark, now];
    if (now - this.markedAt > limitMs) this.overdue = 'silent';
    else if (now - this.countedAt > TIMEOUTS_IN_ALL * limitMs) {
      const filesEnded = this.read().match(/^\{"ended"/gm)?.length ?? 0;
      if (filesEnded === this.filesEnded) this.overdue = 'endless';
      [this.filesEnded, this.countedAt] = [filesEnded, now];
    }
    if (this.overdue) this.journal();
    return this.overdue !== undefined;
  }

  /** The journal as it was when first asked for. What a runner reports while it is being ended says nothing about the tests. */
  journal(): string {
    return (this.kept ??= this.read().replace(/\n+/g, '\n'));
  }

  private journalSize(): number {
    return statSync(this.journalPath, { throwIfNoEntry: false })?.size ?? 0;
  }

  private read(): string {
    return this.journalSize() > LARGEST_REPORT_MB * 2 ** 20 ? '' : (readText(this.journalPath) ?? '');
  }
}
