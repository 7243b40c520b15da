export { check, type CheckRequest } from './check.ts';
export { discover, undefinedChecks } from './discover.ts';
export { describePlan } from './describe.ts';
export { openRepository } from './repository.ts';
