// Words for how much of a change the tests hold.
import type { ChangedLines, ChangedLinesOfFile, ComparisonRecord } from '@oguard/model';
import { counted, listed } from '@oguard/util';

/** Undefined when no changed line can run. */
export function changedLinesText(lines: ChangedLines | undefined): string | undefined {
  if (!lines || (lines.total === 0 && !lines.unmeasured)) return undefined;
  const { total, run, pinned, unmeasured } = lines;
  if (total === 0) return `${counted(unmeasured!, 'changed line')} not measured`;
  return `${pinned} of ${counted(total, 'changed line')} pinned, ${run} run${unmeasured ? `; ${unmeasured} more not measured` : ''}`;
}

/** What the tests do not hold of one file. Undefined if they hold it all. */
export function gapsText({ lines, unmeasured }: ChangedLinesOfFile): string | undefined {
  const numbers = (state: string): string =>
    listed(
      lines.filter((each) => each.state === state).map(({ line }) => String(line)),
      8,
    );
  const gaps = [
    numbers('not_run') && `not run: ${numbers('not_run')}`,
    numbers('run') && `run but not pinned: ${numbers('run')}`,
    unmeasured && `${unmeasured.lines} not measured, as ${unmeasured.reason}`,
  ];
  return gaps.filter(Boolean).join('; ') || undefined;
}

export function comparisonText({ name, state, inputs = 0, through, reason }: ComparisonRecord): string {
  const via = through ? `, through ${listed(through)}` : '';
  if (state === 'not_compared') return `${name} was not compared: ${reason}`;
  return state === 'same'
    ? `${name} behaves as before on ${counted(inputs, 'input')}${via}`
    : `${name} behaves differently${via}`;
}
