export { boundariesOf } from './boundaries.ts';
export { causeOf, OUTSIDE_THE_SANDBOX, SANDBOX_CAUSE, steadyMessage } from './causes.ts';
export type { ReviewContext } from './context.ts';
export { review } from './review.ts';
