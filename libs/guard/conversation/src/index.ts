export { applyEvent } from './apply.ts';
export { closerOf } from './closing.ts';
export type { ConversationEvent } from './events.ts';
export { callHistory, latencySince, logCall } from './hook-logs/calls.ts';
export { hookFaults, logFault } from './hook-logs/faults.ts';
export type { Step } from './machine.ts';
export { isTakenUp } from './objective.ts';
export { baselineOfWork } from './opening.ts';
