export { backgroundOf, cancelBackgroundWork, type Background } from './background.ts';
export { whilePresent } from './callers.ts';
export { runCommand } from './command/command.ts';
export { Progress } from './command/progress.ts';
export { runWatched } from './command/watch.ts';
export { Dispatcher } from './dispatcher.ts';
