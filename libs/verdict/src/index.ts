export { findingId } from './decide.ts';
export { judge } from './judge.ts';
