// Words for an edit to code.
import { oneLine } from './visible.ts';
import { clip } from './wording.ts';

export const shortCode = (code: string): string => `\`${clip(oneLine(code), 70)}\``;

export const breakText = ({ original, replacement }: { original: string; replacement: string }): string =>
  replacement === ';' ? `removing ${shortCode(original)}` : `changing ${shortCode(original)} to ${shortCode(replacement)}`;
