export { Capture } from './capture.ts';
export { readCaptures } from './executed.ts';
export { overlaps, placeAt } from './spans.ts';
