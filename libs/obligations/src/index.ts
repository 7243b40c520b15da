export { diagnose } from './diagnostics.ts';
export { readDirective } from './directive.ts';
export { mayConcern, weigh } from './evidence.ts';
export { blankEntry, defer, hear, noteCalls, promise, type Hearing } from './promises.ts';
export { mayHoldPromise } from './prose.ts';
export { atBoundary, receiptOf, stateOf, type Circumstances } from './receipt.ts';
