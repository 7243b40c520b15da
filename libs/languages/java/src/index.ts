export { java } from './descriptor.ts';
