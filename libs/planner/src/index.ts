export { batchTrials } from './batches.ts';
export { boundariesOf } from './boundaries.ts';
export { buildsFor } from './builds.ts';
export { checksNamedBy, metricsOf, testFilesFor, titleLike } from './references.ts';
export { review } from './review.ts';
export type { ReviewContext } from './context.ts';
export { splitByCost } from './shards.ts';
