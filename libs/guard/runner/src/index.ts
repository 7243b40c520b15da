export { backgroundOf, cancelBackgroundWork, type Background } from './background.ts';
export { whilePresent } from './callers.ts';
export { runCommand } from './command/command.ts';
export { Progress } from './command/progress.ts';
export { runWatched } from './command/watch.ts';
export { sourcesOf } from './results/remote-sources.ts';
export { RemoteResults } from './results/remote.ts';
export { ResultCache } from './results/result-cache.ts';
export { runUntilSettled, type Waiting } from './run.ts';
