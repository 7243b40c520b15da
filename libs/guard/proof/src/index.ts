export { boundariesOf } from './boundaries.ts';
export type { KnownResults, ReviewedChange, ReviewInput, ReviewPlan, ReviewTrees } from './context.ts';
export { reviewResults, type Reviewed } from './review.ts';
