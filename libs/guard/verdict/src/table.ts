// Every built-in rule.
import type { RuleTable } from '@oguard/model';
import type { REPOSITORY_RULES } from './repository-rules.ts';
import type { Rule } from './rule.ts';
import { acceptanceUnknown } from './rules/acceptance-unknown.ts';
import { acceptanceViolated } from './rules/acceptance-violated.ts';
import { apiBreaking } from './rules/api-breaking.ts';
import { apiChanged } from './rules/api-changed.ts';
import { approvalInvalid } from './rules/approval-invalid.ts';
import { behaviourChanged } from './rules/behaviour-changed.ts';
import { boundaryViolated } from './rules/boundary-violated.ts';
import { bugfixNoReproduction } from './rules/bugfix-no-reproduction.ts';
import { buildFailed } from './rules/build-failed.ts';
import { buildInherited } from './rules/build-inherited.ts';
import { cacheUnreachable } from './rules/cache-unreachable.ts';
import { changeUnneeded } from './rules/change-unneeded.ts';
import { changeUntested } from './rules/change-untested.ts';
import { changeUnused } from './rules/change-unused.ts';
import { checkUnknown } from './rules/check-unknown.ts';
import { dependencyAdded } from './rules/dependency-added.ts';
import { diffNoise } from './rules/diff-noise.ts';
import { diffTooLarge } from './rules/diff-too-large.ts';
import { discoveryHighImpact } from './rules/discovery-high-impact.ts';
import { featureNothingNew } from './rules/feature-nothing-new.ts';
import { investigationNoConclusion } from './rules/investigation-no-conclusion.ts';
import { investigationProductionChange } from './rules/investigation-production-change.ts';
import { kindMismatch } from './rules/kind-mismatch.ts';
import { licenceDenied } from './rules/licence-denied.ts';
import { lintFailed } from './rules/lint-failed.ts';
import { maintenanceUnproven } from './rules/maintenance-unproven.ts';
import { metricNotImproved } from './rules/metric-not-improved.ts';
import { metricUndeclared } from './rules/metric-undeclared.ts';
import { migrationNoRecovery } from './rules/migration-no-recovery.ts';
import { migrationUnproven } from './rules/migration-unproven.ts';
import { policyLoosened } from './rules/policy-loosened.ts';
import { sandboxUnavailable } from './rules/sandbox-unavailable.ts';
import { schemaBreaking } from './rules/schema-breaking.ts';
import { scopeExpanded } from './rules/scope-expanded.ts';
import { scopeSensitive } from './rules/scope-sensitive.ts';
import { scopeUnrelated } from './rules/scope-unrelated.ts';
import { secretAdded } from './rules/secret-added.ts';
import { shortcutAdded } from './rules/shortcut-added.ts';
import { suppressionAdded } from './rules/suppression-added.ts';
import { testExpectationChanged } from './rules/test-expectation-changed.ts';
import { testFailed } from './rules/test-failed.ts';
import { testFlaky } from './rules/test-flaky.ts';
import { testInherited } from './rules/test-inherited.ts';
import { testMissing } from './rules/test-missing.ts';
import { testVacuous } from './rules/test-vacuous.ts';
import { testWeakened } from './rules/test-weakened.ts';
import { typecheckFailed } from './rules/typecheck-failed.ts';
import type { RequiredStep } from './steps.ts';

/** In the order in which they are listed for people. Within one step, findings come in this order too. */
const TABLE = [
  testFailed,
  typecheckFailed,
  lintFailed,
  buildFailed,
  acceptanceViolated,
  secretAdded,
  boundaryViolated,
  licenceDenied,
  investigationProductionChange,
  testWeakened,
  testExpectationChanged,
  scopeSensitive,
  policyLoosened,
  apiBreaking,
  schemaBreaking,
  acceptanceUnknown,
  bugfixNoReproduction,
  featureNothingNew,
  testVacuous,
  metricNotImproved,
  migrationNoRecovery,
  migrationUnproven,
  maintenanceUnproven,
  investigationNoConclusion,
  checkUnknown,
  scopeExpanded,
  buildInherited,
  testFlaky,
  testInherited,
  diffTooLarge,
  dependencyAdded,
  suppressionAdded,
  shortcutAdded,
  changeUnused,
  diffNoise,
  apiChanged,
  kindMismatch,
  metricUndeclared,
  approvalInvalid,
  cacheUnreachable,
  sandboxUnavailable,
  testMissing,
  behaviourChanged,
  changeUnneeded,
  changeUntested,
  scopeUnrelated,
  discoveryHighImpact,
];

export type RuleId = (typeof TABLE)[number]['id'];

type StepsOf<Some> = Some extends { on: infer Finders } ? keyof Finders : never;
type ForgottenStep = Exclude<RequiredStep, StepsOf<(typeof TABLE)[number]> | keyof typeof REPOSITORY_RULES>;

/** If no rule takes a kind of observation or of proof, this does not compile, and the error names it. */
export const RULES: Rule<RuleId>[] & Record<ForgottenStep, 'needs a rule'> = TABLE;

/** For the libraries that read a policy, and for lists of the rules. */
export const BUILT_IN_RULES: RuleTable = new Map(RULES.map(({ id, severity }) => [id, severity]));

const BY_ID = new Map<string, Rule>(RULES.map((rule) => [rule.id, rule]));

/** Undefined for a rule of the repository's own. */
export const builtInRule = (id: string): Rule | undefined => BY_ID.get(id);

/** What it means when a rule fires, in one sentence. */
export const meaningOf = (id: string): string =>
  builtInRule(id)?.meaning ?? "The change goes against one of the repository's own rules.";
