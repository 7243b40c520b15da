export { AGENT_FOLDERS, AGENT_PROGRAMS, AGENT_VARIABLE_PREFIXES } from './agent-programs.ts';
export { byText, groupBy, unique } from './collections.ts';
export { DEEPEST_DOCUMENT, shallowJson, TOO_DEEP, tooDeep, tooDeepAt } from './documents/depth.ts';
export { blankComments, parseJsonc, parseJsonDocument } from './documents/json.ts';
export type { Parsed } from './documents/parsed.ts';
export { parseYaml } from './documents/yaml.ts';
export { errorDocument, GuardError, messageOf, saysFullDisk } from './error.ts';
export { digest } from './identifiers/digest.ts';
export { findingId, topicOf } from './identifiers/finding-id.ts';
export { inputName, parseInput } from './identifiers/input-name.ts';
export {
  LANGUAGE_CACHES,
  LANGUAGE_HOME_FOLDERS,
  LANGUAGE_NAMES,
  LANGUAGE_WORK_FOLDERS,
  languageOf,
  USUAL_ENDINGS,
  type Language,
} from './languages.ts';
export { leftOut } from './left-out.ts';
export { getOrInsert, memoize } from './memoize.ts';
export {
  isBuildFolder,
  isCode,
  isFixture,
  isLockfile,
  isNamedAsTest,
  isProse,
  isTestSide,
  isToolConfig,
  isTypeScript,
  LOCKFILES,
} from './paths/file-kinds.ts';
export { baseName, folderLookup, folderOf, foldersUpFrom, isInside } from './paths/folders.ts';
export { matcher } from './paths/globs.ts';
export { isGuardFile, isModulePolicy, POLICY_PATH, SAVED_CONTRACTS, SAVED_COSTS, SIGNED_APPROVALS } from './paths/guard-files.ts';
export { anyNameIn } from './paths/names.ts';
export { breakText, shortCode } from './text/break-text.ts';
export { coverParts, DIFF_IS_GONE } from './text/cover-words.ts';
export { codePointName, INVISIBLE, spelledInFull } from './text/invisible.ts';
export { lineFinder } from './text/line-finder.ts';
export { REPORT_MARKS } from './text/report-marks.ts';
export { pastable, shellJoin, shellQuote } from './text/shell-quoting.ts';
export { choose, inKnownCase, nearest } from './text/spelling.ts';
export { TextSet } from './text/text-set.ts';
export { percentDecoded } from './text/urls.ts';
export { allVisible, oneLine, visible } from './text/visible.ts';
export { clip, counted, duration, listed, wordsOf } from './text/wording.ts';
