export { changeTimes, foldersWith, lastWords, outputOf, readToml } from './adapter-helpers.ts';
export { assertionsOf, WHOLE_FILE_TITLE } from './assertions.ts';
export { DISCOVERED_KINDS, isDiscoveredKind, nameOfCheck } from './check-names.ts';
export { badSetup, hasFailure, notInstalled } from './check-report.ts';
export {
  blankCommand,
  buildsReferences,
  CONFINED,
  COPY_ORDERS,
  DEFAULT_TIMEOUT_SECONDS,
  inWholeSuite,
  measuresEveryFile,
  NO_INPUTS,
  reportsEachTest,
  runsTheCode,
  shownLine,
  TIMEOUTS_IN_ALL,
  withSettings,
} from './command.ts';
export type {
  LanguageDescriptor,
  MachineView,
  ModuleResolver,
  Opacity,
  Provider,
  ReadBaseline,
  Scan,
  Tooling,
} from './descriptor.ts';
export {
  causeOf,
  dependsOnMachine,
  isClash,
  OUTSIDE_THE_SANDBOX,
  SANDBOX_CAUSE,
  steadyMessage,
  steadyRuffMessage,
  withoutPlaces,
} from './failure-causes.ts';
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
export { identifiersIn, usedName, WHOLE_FILE, type Lines, type Part } from './parts.ts';
export { afterBrace, type PlainEdits } from './plain-edits.ts';
export {
  ASKS_FOR_OUTPUT,
  IS_A_CODE,
  NOT_IMPLEMENTED,
  TIDIES_UP,
  type Constant,
  type Form,
  type ShortcutSigns,
  type ShortcutSite,
  type ShortcutSites,
  type SourceComment,
} from './shortcuts.ts';
export { siteAt } from './site.ts';
export { worse, worstOf, type DeclaredFunction, type Item, type Syntax } from './syntax.ts';
export { STARTS, trialOf } from './trials.ts';
export { readXml, textUnder, under, type XmlElement } from './xml.ts';
