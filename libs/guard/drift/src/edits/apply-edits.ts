/** The edits must not overlap. */
export const applyEdits = (text: string, edits: { start: number; end: number; replacement: string }[]): string =>
  edits
    .toSorted((a, b) => b.start - a.start)
    .reduce((edited, { start, end, replacement }) => edited.slice(0, start) + replacement + edited.slice(end), text);
