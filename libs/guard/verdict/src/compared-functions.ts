// The verdict's `compared_functions`.
import type { ComparedFunction, ComparisonRecord, ComparisonState } from '@oguard/model';

const WORST_FIRST: ComparisonState[] = ['differs', 'not_compared', 'same'];
const MOST_CALLERS = 5;

export function comparisonRecords(compared: ComparedFunction[], mask: (text: string) => string): ComparisonRecord[] {
  return compared
    .toSorted((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state))
    .map(({ path, name, line, lastLine, state, inputs, through, reason }) => ({
      file: path,
      line,
      end_line: lastLine,
      name,
      state,
      inputs: inputs || undefined,
      through: through.length > 0 ? through.slice(0, MOST_CALLERS) : undefined,
      reason: reason && mask(reason),
    }));
}
