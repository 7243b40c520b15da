// Building blocks of the text that a terminal shows.
import type { CodeFrame, ErrorDocument } from '@oguard/model';
import { oneLine, pastable, visible } from '@oguard/util';
import { asStyled, indent, labelled, ledBy, type Line } from './lines.ts';

/** Text from tests and repositories must not be able to drive the terminal. */
export const safeText = visible;

export function section(title: Line, lines: Line[]): Line[] {
  if (lines.length === 0) return [];
  const heading = asStyled(title);
  return ['', { ...heading, text: oneLine(heading.text) }, ...lines.map((line) => indent(line, 2))];
}

export const errorLines = ({ error }: ErrorDocument): Line[] => [
  ledBy('block', 'error:', ` ${error.message}`),
  labelled('next', error.next_action),
];

export const reproduceRow = (command: string): Line => ({ ...labelled('reproduce', pastable(command)), overflow: 'whole' });

export function frameLines({ start, lines }: CodeFrame, marked: number): Line[] {
  const width = String(start + lines.length - 1).length;
  return lines.map((text, index) => {
    const isMarked = start + index === marked;
    const gutter = `${isMarked ? '>' : ' '} ${String(start + index).padStart(width)} |`;
    const code = ` ${text.replaceAll('\t', '  ')}`.trimEnd();
    return { ...ledBy(isMarked ? 'bad' : 'faint', gutter, code), overflow: 'cut' };
  });
}
