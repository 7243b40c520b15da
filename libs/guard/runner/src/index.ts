export { backgroundOf, cancelBackgroundWork, type Background } from './background.ts';
export { whilePresent } from './callers.ts';
export { CheckRun, type Waiting } from './check-run.ts';
export { prepare } from './command/prepare.ts';
export { failedAheadKey } from './results/absorb.ts';
export { trustedOrigins } from './results/remote-origins.ts';
export { RemoteResults } from './results/remote.ts';
export { ResultCache } from './results/result-cache.ts';
export { runTask } from './run-task.ts';
