export { boundariesOf } from './boundaries.ts';
export type { ReviewContext } from './context.ts';
export { review } from './review.ts';
