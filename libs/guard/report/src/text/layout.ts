// Building blocks of the text that a terminal shows.
import type { CodeFrame, ErrorDocument } from '@oguard/model';
import { oneLine, visible } from '@oguard/util';

/** Text from tests and repositories must not be able to drive the terminal. */
export const safeText = visible;

export const indent = (text: string, spaces: number): string => text.replace(/^(?=.)/gm, ' '.repeat(spaces));

export const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', oneLine(title), ...lines.map((line) => indent(line, 2))] : [];

export const errorText = ({ error }: ErrorDocument): string => `error: ${error.message}\nnext: ${error.next_action}`;

export function frameLines({ start, lines }: CodeFrame, marked: number): string[] {
  const width = String(start + lines.length - 1).length;
  return lines.map((text, index) =>
    `${start + index === marked ? '>' : ' '} ${String(start + index).padStart(width)} | ${text.replaceAll('\t', '  ')}`.trimEnd(),
  );
}
