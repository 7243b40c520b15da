import type { ErrorDocument } from '@oguard/model';

/** Text from tests and repositories must not be able to drive the terminal. */
export const safeText = (text: string): string => text.replace(/(?![\n\t])\p{Cc}/gu, '');

export const indent = (text: string, spaces: number): string => text.replace(/^(?=.)/gm, ' '.repeat(spaces));

export const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', title, ...lines.map((line) => indent(line, 2))] : [];

export const errorText = ({ error }: ErrorDocument): string => `error: ${error.message}\nnext: ${error.next_action}`;
