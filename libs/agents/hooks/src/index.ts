export { act } from './act.ts';
export { runHook } from './run.ts';
export { WATCHERS } from './watchers/watchers.ts';
