export { proposeCruises } from './boundary/propose.ts';
export { proposeBuilds, proposeMetrics, proposeNamed } from './command/propose.ts';
export { proposeLint } from './lint/propose.ts';
export { readEvidence } from './read.ts';
export { providerOf } from './providers.ts';
export { reproduceLine } from './reproduce.ts';
export { describeSuites } from './tests/suites.ts';
export { proposeDeletedTests, proposeTests } from './tests/propose.ts';
export { proposeTypechecks } from './typecheck/propose.ts';
