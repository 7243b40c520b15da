export type { PromiseContext } from './context.ts';
export { backfillPromises } from './history/backfill.ts';
export { importReport } from './import-report.ts';
export { weighResult } from './keeping/tool-result.ts';
export { readDirective } from './making/directive.ts';
export { listen } from './making/listen.ts';
export { mayHoldPromise } from './making/prose.ts';
export {
  deferPromise,
  EXAMPLE_DIRECTIVE,
  findConversations,
  latestConversations,
  makePromise,
  promiseContextOf,
  readReceipt,
  type ConversationChoice,
  type ConversationStatus,
} from './operations.ts';
export { promisesAtStop } from './receipt/at-stop.ts';
export { receiptFor, stateProblems } from './receipt/receipt.ts';
export type { Unkept } from './receipt/unkept.ts';
export { viewOfPromises, type PromisesView } from './receipt/view.ts';
export type { ConversationRef, PromiseRecord } from './record.ts';
export { readRecord } from './storage.ts';
