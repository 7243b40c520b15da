// Fits text to a window and colours it. It comes after `safeText`, so every escape in the result is ours.
import { styleText } from 'node:util';
import wrapAnsi from 'wrap-ansi';

type Style = Parameters<typeof styleText>[0];

const NARROWEST = 20;
const FRAME = /^ +>? +\d+ \|/;
/** A line that is broken can no longer be pasted or clicked. */
const WHOLE = /^ *(reproduce: |https?:\/\/)/;

const STYLES: [RegExp, Style][] = [
  [/^(BLOCK|block \S+|error:)/, ['red', 'bold']],
  [/^(WARN|warn \S+)/, ['yellow', 'bold']],
  [/^PASS/, ['green', 'bold']],
  [/(?<=^ {2})proven\b/, 'green'],
  [/(?<=^ {2})violated\b/, 'red'],
  [/(?<=^ {2})unknown\b/, 'yellow'],
  [/^ +> +\d+ \|/, 'red'],
  [FRAME, 'dim'],
  [/(?<=^ *)(reproduce|next|why|cache|changed|found in|evidence|bound to|from):/, 'cyan'],
  [/^(Runs|Skips) /, 'bold'],
];

function hasColour(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? !['0', 'false'].includes(FORCE_COLOR) : stream.isTTY && TERM !== 'dumb';
}

function coloured(line: string): string {
  const [pattern, style] = STYLES.find(([each]) => each.test(line)) ?? [];
  return pattern && style ? line.replace(pattern, (match) => styleText(style, match, { validateStream: false })) : line;
}

/** What runs over is indented below its line, except code, which is cut. */
function fitted(line: string, columns: number): string[] {
  if (WHOLE.test(line) || !wrapAnsi(line, columns, { hard: true, trim: false }).includes('\n')) return [line];
  if (FRAME.test(line)) return [`${wrapAnsi(line, columns - 1, { hard: true, trim: false, wordWrap: false }).split('\n')[0]}…`];
  const margin = ' '.repeat(Math.min(line.search(/\S|$/), columns / 4));
  const [first, ...rest] = wrapAnsi(line.trim(), columns - margin.length - 2, { hard: true }).split('\n');
  return [`${margin}${first}`, ...rest.map((each) => `${margin}  ${each}`)];
}

export function forTerminal(text: string, stream: NodeJS.WriteStream): string {
  const paint = hasColour(stream) ? coloured : (line: string): string => line;
  return text
    .split('\n')
    .flatMap((line) => {
      const [first, ...rest] = stream.columns >= NARROWEST ? fitted(line, stream.columns) : [line];
      return [paint(first!), ...rest];
    })
    .join('\n');
}
