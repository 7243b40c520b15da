/** Gives the line of an offset, counted from 1. The text is searched once, and only if it is asked about. */
export function lineFinder(text: string, lineEnd = /\r\n?|\n/g): (offset: number) => number {
  let starts: number[] | undefined;
  return (offset) => {
    starts ??= [0, ...Array.from(text.matchAll(lineEnd), (end) => end.index + end[0].length)];
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (starts[middle]! <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  };
}
