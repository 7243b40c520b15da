export { act } from './act.ts';
export { hookFaults } from './faults.ts';
export { runHook } from './run.ts';
