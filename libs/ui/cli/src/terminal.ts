// Fits text to a window and colours it. It comes after `safeText`, so every escape in the result is ours.
import { styleText } from 'node:util';
import wrapAnsi from 'wrap-ansi';
import type { StyledLine, Tone } from '@oguard/report';

type Style = Parameters<typeof styleText>[0];

const NARROWEST = 20;

const STYLES: Record<Tone, Style> = {
  block: ['red', 'bold'],
  warning: ['yellow', 'bold'],
  pass: ['green', 'bold'],
  good: 'green',
  bad: 'red',
  doubt: 'yellow',
  faint: 'dim',
  label: 'cyan',
  heading: 'bold',
};

function hasColour(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? !['0', 'false'].includes(FORCE_COLOR) : stream.isTTY && TERM !== 'dumb';
}

function coloured(row: string, { words, tone }: NonNullable<StyledLine['lead']>): string {
  return row.replace(words, () => styleText(STYLES[tone], words, { validateStream: false }));
}

/** What runs over is indented below its line, except code, which is cut. */
function fitted(line: string, columns: number, overflow: StyledLine['overflow']): string[] {
  if (overflow === 'whole' || !wrapAnsi(line, columns, { hard: true, trim: false }).includes('\n')) return [line];
  if (overflow === 'cut') return [`${wrapAnsi(line, columns - 1, { hard: true, trim: false, wordWrap: false }).split('\n')[0]}…`];
  const margin = ' '.repeat(Math.min(line.search(/\S|$/), columns / 4));
  const [first, ...rest] = wrapAnsi(line.trim(), columns - margin.length - 2, { hard: true }).split('\n');
  return [`${margin}${first}`, ...rest.map((each) => `${margin}  ${each}`)];
}

export function forTerminal(lines: StyledLine[], stream: NodeJS.WriteStream): string {
  const rowsOf = ({ text, lead, overflow }: StyledLine): string[] => {
    const rows = text.split('\n').flatMap((row) => (stream.columns >= NARROWEST ? fitted(row, stream.columns, overflow) : [row]));
    return lead && hasColour(stream) ? rows.with(0, coloured(rows[0]!, lead)) : rows;
  };
  return lines.flatMap(rowsOf).join('\n');
}
