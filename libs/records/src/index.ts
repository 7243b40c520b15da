export { Capture } from './capture.ts';
export { readCaptures } from './executed.ts';
export { observerEnvironment, readLog, readObserved } from './observed.ts';
export { ORDERS, SEARCHING, stateOf, type Entry, type TransformEntry } from './observer/log.ts';
export { firstChanged, namesIn, stampFiles, stampInput, stampNames, stampPackages } from './stamps.ts';
export { overlaps, placeAt } from './spans.ts';
