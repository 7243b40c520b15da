export { tagConstraints, tagsOf } from './boundaries/tags.ts';
export { Diff, linesOf, oldPathOf } from './diff.ts';
export { harnessOf } from './harness.ts';
export { observe, type Drift } from './observe.ts';
export { ownersOf, readOwners } from './owners.ts';
export { isNewlyRequired } from './required.ts';
export { onlyRegisters } from './settings/tsconfig.ts';
export { unreportedIn, writtenSkips } from './tests/written.ts';
