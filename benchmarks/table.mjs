// Figures beside their targets.
import { availableParallelism } from 'node:os';

/** Interpolates between ranks. Gives NaN for no values. */
export function quantile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  const rank = (sorted.length - 1) * share;
  const [low, high] = [sorted[Math.floor(rank)], sorted[Math.ceil(rank)]];
  return low + (high - low) * (rank % 1);
}

export const medianOf = (items, value) => quantile(items.map(value), 0.5);

export const seconds = (value) => `${value.toFixed(value < 1 ? 3 : value < 10 ? 2 : 1)} s`;
export const times = (value) => `${value.toFixed(2)}x`;
export const percent = (value) => `${(value * 100).toFixed(1)}%`;
export const megabytes = (value) => `${value.toFixed(0)} MB`;

export const atMost = (limit) => ({ words: 'at most', limit, holds: (value) => value <= limit });
export const atLeast = (limit) => ({ words: 'at least', limit, holds: (value) => value >= limit });
export const under = (limit) => ({ words: 'under', limit, holds: (value) => value < limit });

/** A target's `hasEnough` says whether the results hold as many cases as it asks for. */
function judged({ holds, hasEnough }, value, results) {
  if (!holds(value)) return 'NO';
  return hasEnough?.(results) === false ? 'too few cases' : 'yes';
}

/**
 * Prints a Markdown table. A row is `[measure, format, valueOf, target?]`, and `valueOf` is given each column's results. The
 * target is judged on the last column. A row with no number in any column is left out, unless it has a target and
 * `showUnmeasured` is set.
 */
export function printTable(columns, rows, { showUnmeasured = false } = {}) {
  const lines = [['Measure', ...Object.keys(columns), 'Target', 'Met']];
  for (const [measure, format, valueOf, target] of rows) {
    const values = Object.values(columns).map(valueOf);
    const isMeasured = values.some(Number.isFinite);
    if (!isMeasured && !(target && showUnmeasured)) continue;
    const met = target && Number.isFinite(values.at(-1)) ? judged(target, values.at(-1), Object.values(columns).at(-1)) : '';
    const cells = values.map((value) => (Number.isFinite(value) ? format(value) : ''));
    lines.push([
      measure,
      ...cells,
      target ? `${target.words} ${format(target.limit).replace(/\.0+(?!\d)/, '')}` : '',
      isMeasured ? met : 'not measured',
    ]);
  }
  console.log(`\nNode ${process.versions.node}, ${availableParallelism()} cores\n`);
  printLines(lines);
}

/** Prints a Markdown table from its cells. The first line is the head. */
export function printLines([head, ...body]) {
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((line) => line[column].length)));
  for (const line of [head, widths.map((width) => '-'.repeat(width)), ...body])
    console.log(`| ${line.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`);
}

/** A column for each repository, and one for all of them. Each holds lists of results by name. */
export function withPooled(results) {
  const all = Object.values(results);
  if (all.length < 2) return results;
  return { ...results, pooled: Object.fromEntries(Object.keys(all[0]).map((key) => [key, all.flatMap((each) => each[key])])) };
}
