export { sameVerdict } from './again.ts';
export { runCheck } from './run.ts';
export { setUp } from './set-up.ts';
