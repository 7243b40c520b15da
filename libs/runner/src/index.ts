export { backgroundOf, cancelBackgroundWork, type Background } from './background.ts';
export { whilePresent } from './callers.ts';
export { Dispatcher } from './dispatcher.ts';
