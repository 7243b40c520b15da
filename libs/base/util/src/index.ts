export { allVisible, duration, leftOut, oneLine, pastable, visible } from './display.ts';
export { parseJson } from './documents/json.ts';
export type { Parsed } from './documents/parsed.ts';
export { parseYaml } from './documents/yaml.ts';
export { errorDocument, GuardError, messageOf, saysFullDisk } from './error.ts';
export { findingId } from './finding-id.ts';
export { matcher } from './globs.ts';
export { digest } from './hash.ts';
export { DEEPEST_DOCUMENT, parseLenientJson, plainJson, shallowJson, TOO_DEEP, tooDeep, tooDeepAt } from './json.ts';
export { LANGUAGE_NAMES, languageOf, USUAL_ENDINGS, type Language } from './languages.ts';
export { cached, remembered } from './memo.ts';
export {
  baseName,
  folderLookup,
  folderOf,
  foldersUpFrom,
  isBuildFolder,
  isCode,
  isFixture,
  isGuardFile,
  isInside,
  isLockfile,
  isModulePolicy,
  isNamedAsTest,
  isProse,
  isTestSide,
  isToolConfig,
  isTypeScript,
  LOCKFILES,
  POLICY_PATH,
  SAVED_CONTRACTS,
  SAVED_COSTS,
  SIGNED_APPROVALS,
} from './paths.ts';
export { TextSet } from './text-set.ts';
export {
  byText,
  choose,
  clip,
  counted,
  groupBy,
  inKnownCase,
  lineFinder,
  listed,
  nearest,
  shellJoin,
  shellQuote,
  unique,
  wordsOf,
} from './text.ts';
