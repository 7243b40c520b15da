export { Capture } from './capture.ts';
export { readCaptures } from './executed.ts';
export { observerEnvironment, readLog, readObserved } from './observed.ts';
export { firstChanged, stampFiles } from './stamps.ts';
export { overlaps, placeAt } from './spans.ts';
