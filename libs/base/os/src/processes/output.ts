import { stripVTControlCharacters } from 'node:util';

/** In characters. Of a longer output, the start and the end are kept. */
const MOST_KEPT = 4_000_000;

/** Collects what a command prints, in bounded memory. */
export class Output {
  /** The number of characters printed, kept or not. */
  length = 0;
  truncated = false;
  private start = '';
  private end = '';

  add(text: string): void {
    this.length += text.length;
    if (this.start.length < MOST_KEPT / 2) this.start += text;
    else this.end += text;
    if (this.end.length > MOST_KEPT) {
      this.end = this.end.slice(-MOST_KEPT / 2);
      this.truncated = true;
    }
  }

  /** Without colours. */
  text(): string {
    return stripVTControlCharacters(this.start + (this.truncated ? '\n[output cut]\n' : '') + this.end);
  }
}
