export { testFiltersIn, testsSwitchedOff } from './dropped-tests.ts';
export {
  claimsOf,
  concerns,
  isJavaScriptTooling,
  isNamedAsOtherTest,
  isOtherLockfile,
  isOtherManifest,
  isOtherSetting,
  OTHER_SOURCES,
} from './files.ts';
export { otherFunctions } from './functions.ts';
export { holdsOtherTests, withTestsOf } from './inline-tests.ts';
export { outlineOther } from './outline.ts';
export { crutchesInOther, functionsToEmpty, inlineTestLines, type FunctionToEmpty, type Lines } from './plain-edits.ts';
export { otherShortcutSites } from './shortcut-sites.ts';
export { isBuiltByUnit, languageNamed, languageOfFile, LANGUAGES } from './table.ts';
export { outlineOtherTests } from './test-outline.ts';
