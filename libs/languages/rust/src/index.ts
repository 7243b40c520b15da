export { rustAdapter } from './adapter.ts';
export { cargo } from './cargo.ts';
export { isForTests, rust } from './dialect.ts';
export { holdsOtherTests, splitOffTests, withTestsOf } from './inline-tests.ts';
export type { CargoSettings } from './metadata.ts';
