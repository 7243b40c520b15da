export { check, type CheckRequest } from './check.ts';
export { compileContract } from './compile.ts';
export { describePlan } from './describe.ts';
export { discover, readPolicy, undefinedChecks, withSuggestedScope } from './discover.ts';
export { findTestGaps } from './gaps.ts';
export { openRepository, type Repository } from './repository.ts';
export { leftBehindBy } from './unfinished.ts';
export { learn } from './learn.ts';
