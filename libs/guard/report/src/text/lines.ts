// A line of text for people, with how a terminal should show it. Whoever words a line says so, and nothing reads it back.

/** What the first words of a line stand for. The CLI gives each a colour. */
export type Tone = 'block' | 'warning' | 'pass' | 'good' | 'bad' | 'doubt' | 'faint' | 'label' | 'heading';

export interface StyledLine {
  text: string;
  /** The words that the text starts with, if they stand out. */
  lead?: { words: string; tone: Tone };
  /** A line that is too long is wrapped, unless it is code to `cut`, or something to paste, which is kept `whole`. */
  overflow?: 'cut' | 'whole';
}

export type Line = string | StyledLine;

export const asStyled = (line: Line): StyledLine => (typeof line === 'string' ? { text: line } : line);

export const plainText = (lines: Line[]): string => lines.map((line) => asStyled(line).text).join('\n');

/** A line whose first words stand out. */
export const ledBy = (tone: Tone, words: string, rest: string): StyledLine => ({
  text: words + rest,
  lead: { words: words.trim(), tone },
});

export const labelled = (label: string, value: string): StyledLine => ledBy('label', `${label}:`, ` ${value}`);

export function indent(line: Line, spaces: number): StyledLine {
  const styled = asStyled(line);
  return { ...styled, text: styled.text.replace(/^(?=.)/gm, ' '.repeat(spaces)) };
}
