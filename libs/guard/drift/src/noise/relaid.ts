// Finds the added lines that differ from removed ones in layout alone.
import { groupBy } from '@oguard/util';
import { netOfMoves } from '../diff.ts';

export type Difference = 'line endings' | 'indentation' | 'quotes' | 'semicolons' | 'commas' | 'spacing' | 'line breaks';

export interface RelaidLine {
  line: number;
  text: string;
  how: Difference;
}

interface Row {
  line: number;
  text: string;
  /** Its text without what a formatter may change. */
  code: string;
  /** How many less indented lines it stands under. Another width of indent leaves this alone, and a new block does not. */
  depth: number;
}

/** Past this many lines, looking for new line breaks would be slow. */
const MOST_REWRAPPED = 2000;

function rowsOf(text: string): Row[] {
  const open: number[] = [];
  return text.split('\n').flatMap((each, index): Row | [] => {
    const code = each
      .replace(/[;,]\s*$|,(?=\s*[)\]}])|\s/g, '')
      .replaceAll('"', "'")
      .replace(/\((\w+)\)=>/g, '$1=>');
    if (code === '') return [];
    const indent = /^[ \t]*/.exec(each)![0].replaceAll('\t', '    ').length;
    while (open.length > 0 && open.at(-1)! >= indent) open.pop();
    return { line: index + 1, text: each, code, depth: open.push(indent) };
  });
}

function differenceOf(old: string, now: string): Difference {
  const isSame = (view: (text: string) => string): boolean => view(old) === view(now);
  if (isSame((text) => text.replace(/\r$/, ''))) return 'line endings';
  if (isSame((text) => text.trimStart().replace(/\r$/, ''))) return 'indentation';
  if (!isSame((text) => text.replace(/[^'"]/g, ''))) return 'quotes';
  if (!isSame((text) => String(text.trimEnd().endsWith(',')))) return 'commas';
  return isSame((text) => String(text.trimEnd().endsWith(';'))) ? 'spacing' : 'semicolons';
}

export function relaidLines(before: string, after: string, added: ReadonlySet<number>): RelaidLine[] {
  const [rows, lines] = [rowsOf(after), after.split('\n')];
  const kept = rows.filter(({ line }) => !added.has(line));
  const replaced = netOfMoves(rowsOf(before), kept, ({ text }) => text);
  const written = rows.filter(({ line }) => added.has(line));
  // A line that only moved has the same text somewhere else.
  const [removed, changed] = [
    netOfMoves(replaced, written, ({ text }) => text),
    netOfMoves(written, replaced, ({ text }) => text),
  ];

  const pools = groupBy(removed, ({ code, depth }) => `${depth} ${code}`);
  const relaid: RelaidLine[] = [];
  const rest: Row[] = [];
  const endsList = (row: Row): boolean => /^\s*[)\]}]/.test(lines[row.line] ?? '');
  for (const row of changed) {
    const old = pools.get(`${row.depth} ${row.code}`)?.shift();
    if (!old) rest.push(row);
    // A comma comes with the next item of a list, so only one after the last is layout.
    else if ((endsList(row) && /,\s*$/.test(row.text)) || old.text.replace(/,(?=\s*$)/, '') !== row.text.replace(/,(?=\s*$)/, ''))
      relaid.push({ line: row.line, text: row.text, how: differenceOf(old.text, row.text) });
  }
  const unmatched = [...pools.values()].flat().toSorted((a, b) => a.line - b.line);
  return [...relaid, ...rewrapped(unmatched, rest)].toSorted((a, b) => a.line - b.line);
}

/** The runs of new lines that hold the same code as a run of old ones, broken in other places. */
function rewrapped(removed: Row[], added: Row[]): RelaidLine[] {
  if (removed.length > MOST_REWRAPPED || added.length > MOST_REWRAPPED) return [];
  const [old, now] = [removed, added].map((rows) => rows.map(({ code }) => code.replaceAll(/[,;]/g, ''))) as [string[], string[]];
  /** How many new lines it takes until both sides have the same code. None if they part. */
  const lengthOfRun = (from: number, to: number): number => {
    let [left, right, lastOld, lastNew] = [old[from]!, now[to]!, from, to];
    while (left !== right) {
      if (right.startsWith(left) && lastOld + 1 < old.length) left += old[++lastOld];
      else if (left.startsWith(right) && lastNew + 1 < now.length) right += now[++lastNew];
      else return 0;
    }
    return lastOld > from || lastNew > to ? lastNew - to + 1 : 0;
  };
  const found: RelaidLine[] = [];
  for (let at = 0; at < added.length; at++) {
    const from = removed.findIndex(({ depth }, index) => depth === added[at]!.depth && lengthOfRun(index, at) > 0);
    if (from < 0) continue;
    const run = added.slice(at, at + lengthOfRun(from, at));
    found.push(...run.map(({ line, text }): RelaidLine => ({ line, text, how: 'line breaks' })));
    at += run.length - 1;
  }
  return found;
}
