import { whoLine } from '@oguard/hosts';
import type { PromiseRecord, PromisesView } from '@oguard/promises';
import { receiptLines } from '@oguard/report';

/** It leaves out the diagnostics' times, which would make two equal receipts differ. `status` has them. */
export const receiptDocument = ({ receipt, obligations, diagnostics }: PromisesView): object => ({
  ...receipt,
  obligations,
  diagnostics: diagnostics.map(({ code, message, count, active }) => ({ code, message, count, active })),
});

export const receiptText = ({ receipt, obligations }: PromisesView, record: PromiseRecord | undefined): string =>
  [
    ...(record ? [whoLine(record)] : []),
    ...receiptLines(receipt),
    ...obligations.map(
      ({ state, claim, source, id }) => `  ${state.padEnd(8)} ${claim}${source === 'heuristic' ? ' (heuristic)' : ''} (${id})`,
    ),
  ].join('\n');
