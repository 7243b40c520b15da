export { backfill } from './backfill.ts';
export { callHistory, latencySince, logCall } from './calls.ts';
export { hookFaults, logFault } from './faults.ts';
export { hearingAt, noteWho, promisesIn, readOn, skipHistory, takeIn } from './history.ts';
export { importReport } from './single-report.ts';
export { Ledgers, UNCLAIMED } from './ledgers.ts';
export { circumstancesOf, receiptFor, stateProblems } from './receipts.ts';
