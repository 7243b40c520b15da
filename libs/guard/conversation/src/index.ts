export { applyEvent } from './apply.ts';
export type { ConversationEvent } from './events.ts';
export { callHistory, latencySince, logCall } from './hook-logs/calls.ts';
export { hookFaults, logFault } from './hook-logs/faults.ts';
export type { Step } from './machine.ts';
export { closerOf, isTakenUp } from './objective.ts';
export { baselineOfWork } from './opening.ts';
