import type { PromisesView } from '@oguard/engine';
import { whoLine } from '@oguard/hosts';
import type { LedgerEntry } from '@oguard/model';
import { receiptLines } from '@oguard/report';

/** It leaves out the diagnostics' times, which would make two equal receipts differ. `status` has them. */
export const receiptDocument = ({ receipt, obligations, diagnostics }: PromisesView): object => ({
  ...receipt,
  obligations,
  diagnostics: diagnostics.map(({ code, message, count, active }) => ({ code, message, count, active })),
});

export const receiptText = ({ receipt, obligations }: PromisesView, entry: LedgerEntry | undefined): string =>
  [
    ...(entry ? [whoLine(entry)] : []),
    ...receiptLines(receipt),
    ...obligations.map(
      ({ state, claim, source, id }) => `  ${state.padEnd(8)} ${claim}${source === 'heuristic' ? ' (heuristic)' : ''} (${id})`,
    ),
  ].join('\n');
