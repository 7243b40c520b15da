export { python } from './descriptor.ts';
