export { act } from './act.ts';
export { runHook } from './run.ts';
