export { judge, type Tally } from './judge.ts';
