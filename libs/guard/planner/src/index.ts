export { batchRunRequests } from './batches.ts';
export { buildsFor } from './builds.ts';
export { generatorInputsAmong } from './generator-inputs.ts';
export { checksNamedBy, metricsOf, parseTestRef, testFilesFor, testsMatching, testsTitled, titleLike } from './references.ts';
export { splitByCost } from './shards.ts';
