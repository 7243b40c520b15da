export { changeTimes, foldersWith, lastWords, notInstalled, outputOf, readToml } from './adapter-helpers.ts';
export { assertionsOf } from './assertions.ts';
export { hasFailure } from './check-report.ts';
export {
  blankCommand,
  buildsReferences,
  COPY_ORDERS,
  DEFAULT_TIMEOUT_SECONDS,
  measuresEveryFile,
  NO_INPUTS,
  runsTheCode,
  shownLine,
  TIMEOUTS_IN_ALL,
  withSettings,
} from './command.ts';
export { worse, worstOf, type Dialect, type Item, type Scan } from './dialect.ts';
export {
  causeOf,
  dependsOnMachine,
  isClash,
  OUTSIDE_THE_SANDBOX,
  SANDBOX_CAUSE,
  steadyMessage,
  withoutPlaces,
} from './failure-causes.ts';
export { claimsOf, concerns, isJavaScriptTooling, isNamedAsOtherTest, isOtherLockfile } from './files.ts';
export {
  fieldOf,
  grammarOf,
  hasErrors,
  kindOf,
  lineOf,
  nameOf,
  ofKinds,
  parseSource,
  partsOf,
  registerGrammars,
  type SyntaxNode,
} from './grammars.ts';
export { siteAt } from './site.ts';
