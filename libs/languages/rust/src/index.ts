export { rust } from './descriptor.ts';
