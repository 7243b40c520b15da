export { addProbes } from './breaks/add-probes.ts';
export { crutchesInJavaScript } from './breaks/crutches.ts';
export { replacementFor } from './breaks/variants.ts';
export { cruiseImports, type ImportsAnswer, type ImportsQuestion } from './checks/boundary/imports.ts';
export { proposeCruises } from './checks/boundary/propose.ts';
export { proposeBuilds } from './checks/command/builds.ts';
export { proposeMetrics, proposeNamed } from './checks/command/propose.ts';
export { proposeCoverage } from './checks/coverage/propose.ts';
export { proposeLint } from './checks/lint/propose.ts';
export { proposeProvided } from './checks/provided/propose.ts';
export { providerOf } from './checks/providers.ts';
export { readEvidence } from './checks/read.ts';
export { reproduceLine } from './checks/reproduce.ts';
export { proposeIgnoredTests } from './checks/tests/ignored.ts';
export { proposeDeletedTests, proposeTests } from './checks/tests/propose.ts';
export { describeSuites } from './checks/tests/suites.ts';
export { proposeTypechecks } from './checks/typecheck/propose.ts';
export { JavaScriptAdapter, type AdapterSetting } from './discovery/adapter.ts';
export type { JavaScriptDiscovery } from './discovery/projects.ts';
export { withUntestedToolsWhole } from './discovery/tested-majors.ts';
export { editedBodies, wasNeverEntered } from './execution/body-edits.ts';
export { readCaptures } from './execution/executed.ts';
export { giveRecorderOrders } from './execution/orders.ts';
export { overlaps } from './execution/spans.ts';
export { trialLineOf } from './experiments/driver.ts';
export { EXPERIMENT_FILE } from './experiments/protocol.ts';
export { areSmall, lendPackages } from './packages/lend.ts';
export { findPackages, lenderOf, type Packages } from './packages/lender.ts';
export { madeInPackages } from './packages/made-in-packages.ts';
export { nodeVersion } from './packages/node-version.ts';
export { managerOf, runSettingsOf } from './packages/package-manager.ts';
export { settingOf } from './packages/script-variables.ts';
export { planReplay, type ReplayPlan } from './replay/plan/plan-replay.ts';
export type { FileVersions, Sources } from './replay/plan/versions.ts';
export { showDifference } from './replay/show.ts';
export { changedBodies, type Body, type Route } from './syntax/bodies.ts';
export { javaScriptFunctions } from './syntax/functions.ts';
export { importsInVain, onlyImports } from './syntax/idle-imports.ts';
export { IMPORT_IN_TEXT, scanJavaScript, type Import, type Scan } from './syntax/imports.ts';
export { javaScriptParts } from './syntax/mentions.ts';
export {
  COMMON_EXPORTS,
  exportName,
  importSite,
  ON_IMPORT,
  type Callbacks,
  type NamedCall,
  type NameTable,
  type Part,
  type Use,
} from './syntax/names/parts.ts';
export { nameTableOf } from './syntax/names/table.ts';
export { withNewExports } from './syntax/new-exports.ts';
export { outlineJavaScript, type Outline } from './syntax/outline.ts';
export { child, children, dottedName, isNode, isParsed, parseFile, type Node } from './syntax/parse.ts';
export { amdNamesIn, type PossibleImport } from './syntax/possible-imports.ts';
export { differsInNamesAlone } from './syntax/renames.ts';
export { emitsOtherCode } from './syntax/same-code.ts';
export { Scope } from './syntax/scope.ts';
export { javaScriptShortcutSites } from './syntax/shortcuts/sites.ts';
export { outlineJavaScriptTests } from './syntax/tests/outline.ts';
export { keepsToItself, mayKeepState } from './syntax/tests/self-contained.ts';
export { testsUsing } from './syntax/uses.ts';
export { variablesIn } from './syntax/variables.ts';
export { frameworkOf, runnerOf, toolOf } from './tools/table.ts';
export { importSettingsOf } from './tools/tsc/settings.ts';
export type { TrialPlace } from './trial/place.ts';
export { missingPrograms, tryScript } from './trial/try-script.ts';
