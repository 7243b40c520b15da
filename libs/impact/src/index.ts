export { summarise } from './summary.ts';
export { Analysis } from './analysis.ts';
export { selectTests } from './selection.ts';
export { suitesToDescribe } from './candidates.ts';
export { scopeFacts } from './scope.ts';
