export { commandsIn } from './invocations.ts';
export { codeOf, foundIn } from './launch/embedded.ts';
export {
  calledScript,
  isPackageManager,
  launchedProgram,
  managerCallOf,
  mayDownload,
  runsInOtherPackages,
  usualSpelling,
} from './launch/package-managers.ts';
export { namesProgram, programLaunch, requestOf, type Request } from './launch/runners.ts';
export { TooComplex, type Call, type Launch, type Observer, type Write } from './syntax/call.ts';
export { from, hasHole, HOLE, Holes, replaceHoles, startsWithHole } from './syntax/holes.ts';
export { Options, splitAt } from './syntax/options.ts';
export { expandBraces, isGlob, matcher, toRegExp } from './syntax/patterns.ts';
export { walk } from './syntax/walk.ts';
