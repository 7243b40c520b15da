export { JavaScriptAdapter, type AdapterSetting } from './discovery/adapter.ts';
export type { JavaScriptDiscovery } from './discovery/projects.ts';
export { withUntestedToolsWhole } from './discovery/tested-majors.ts';
export { readCaptures } from './execution/executed.ts';
export { overlaps } from './execution/spans.ts';
export { areSmall, lendPackages } from './packages/lend.ts';
export { findPackages, lenderOf, type Packages } from './packages/lender.ts';
export { madeInPackages } from './packages/made-in-packages.ts';
export { nodeVersion } from './packages/node-version.ts';
export { managerOf, runSettingsOf } from './packages/package-manager.ts';
export { settingOf } from './packages/script-variables.ts';
export { bodiesOf, changedBodies, type Body, type Route } from './syntax/bodies.ts';
export {
  child,
  children,
  dottedName,
  isComponent,
  isNode,
  isParsed,
  parseFile,
  walk,
  type Node,
  type Parsed,
} from './syntax/parse.ts';
export { differsInNamesAlone } from './syntax/renames.ts';
export { Scope } from './syntax/scope.ts';
export { outlineJavaScriptTests } from './syntax/tests/outline.ts';
export { testsUsing } from './syntax/uses.ts';
export { variablesIn } from './syntax/variables.ts';
export { codeDigest, declarationDigest, isErased, runtimeDigest } from './syntax/views.ts';
export { proposeCruises } from './tools/boundary/propose.ts';
export { proposeBuilds } from './tools/command/builds.ts';
export { proposeMetrics, proposeNamed } from './tools/command/propose.ts';
export { proposeCoverage } from './tools/coverage/propose.ts';
export { proposeLint } from './tools/lint/propose.ts';
export { proposeProvided } from './tools/provided/propose.ts';
export { providerOf } from './tools/providers.ts';
export { readEvidence } from './tools/read.ts';
export { reproduceLine } from './tools/reproduce.ts';
export { proposeIgnoredTests } from './tools/tests/ignored.ts';
export { proposeDeletedTests, proposeTests } from './tools/tests/propose.ts';
export { describeSuites } from './tools/tests/suites.ts';
export { proposeTypechecks } from './tools/typecheck/propose.ts';
