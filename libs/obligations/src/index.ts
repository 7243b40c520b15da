export { diagnose } from './diagnostics.ts';
export { readDirective } from './directive.ts';
export { mayConcern, weigh, type Call, type Shell } from './evidence.ts';
export { blankEntry, defer, hear, noteCalls, promise, type Hearing } from './promises.ts';
export { mayHoldPromise } from './prose.ts';
export { atBoundary, receiptOf, stateOf, type Circumstances } from './receipt.ts';
