/** No text in a set may be shorter. */
const SHORTEST_TEXT = 3;

const headAt = (text: string, at: number): number =>
  ((text.charCodeAt(at) & 1023) << 20) | ((text.charCodeAt(at + 1) & 1023) << 10) | (text.charCodeAt(at + 2) & 1023);

/** Finds any of many texts in one pass, at a cost that does not grow with their number. */
export class TextSet {
  private readonly texts: Set<string>;
  /** The lengths of the texts that begin with the same three characters, longest first. */
  private readonly lengths = new Map<number, number[]>();

  constructor(texts: Iterable<string>) {
    this.texts = new Set([...texts].filter(({ length }) => length >= SHORTEST_TEXT));
    for (const text of [...this.texts].toSorted((a, b) => b.length - a.length)) {
      const known = this.lengths.get(headAt(text, 0)) ?? [];
      if (known.at(-1) !== text.length) known.push(text.length);
      this.lengths.set(headAt(text, 0), known);
    }
  }

  /** Every occurrence, overlapping ones too, in order. Of those that start together, the longest comes first. */
  *findIn(text: string): Generator<{ start: number; found: string }> {
    if (this.texts.size === 0) return;
    for (let start = 0; start + SHORTEST_TEXT <= text.length; start++) {
      const lengths = this.lengths.get(headAt(text, start));
      if (!lengths) continue;
      for (const length of lengths) {
        const found = text.slice(start, start + length);
        if (found.length === length && this.texts.has(found)) yield { start, found };
      }
    }
  }
}
