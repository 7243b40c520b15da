// Puts text around parts of a source, and leaves every line where it was.

export interface Wrap {
  start: number;
  end: number;
  open: string;
  close: string;
}

/** The ranges must nest. Of two with the same range, the earlier goes outside. */
export function applyWraps(source: string, wraps: Wrap[]): string {
  const waiting = wraps.toSorted((a, b) => a.start - b.start || b.end - a.end);
  const opened: Wrap[] = [];
  let text = '';
  let done = 0;
  const closeUpTo = (offset: number): void => {
    while (opened.length > 0 && opened.at(-1)!.end <= offset) {
      const { end, close } = opened.pop()!;
      text += source.slice(done, end) + close;
      done = end;
    }
  };
  for (const wrap of waiting) {
    closeUpTo(wrap.start);
    text += source.slice(done, wrap.start) + wrap.open;
    done = wrap.start;
    opened.push(wrap);
  }
  closeUpTo(source.length);
  return text + source.slice(done);
}
