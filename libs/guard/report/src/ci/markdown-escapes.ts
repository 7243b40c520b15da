// Foreign text in Markdown.
import { oneLine, visible } from '@oguard/util';

const fenceFor = (text: string, least: number): string =>
  '`'.repeat(Math.max(least, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length + 1)));

export function code(text: string): string {
  const fence = fenceFor(text, 1);
  const padding = /^[` ]|[` ]$|^$/.test(text) ? ' ' : '';
  return `${fence}${padding}${oneLine(text)}${padding}${fence}`;
}

export const block = (text: string, language = 'text'): string =>
  `${fenceFor(text, 3)}${language}\n${visible(text)}\n${fenceFor(text, 3)}`;

/** GitHub makes mentions, links and pictures of these after it has read the Markdown, so only a code span stops it. */
const LIVE = /@|#\d|GH-\d|\/\/|www\.|:[\w+-]+:|\$/i;

/** For the middle of a line. */
export const prose = (text: string): string =>
  visible(text)
    .trim()
    .split(/\s+/)
    .map((word) => (LIVE.test(word) ? code(word) : word.replace(/[\\`*_[\]<>&|~#!]/g, '\\$&')))
    .join(' ');
