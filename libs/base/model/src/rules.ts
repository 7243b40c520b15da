import type { Mode } from './impact.ts';
import type { Severity } from './verdict.ts';

export interface RuleDefaults extends Record<Mode, Severity | 'silent'> {
  /** It rests on a guess, so no policy can make it block. */
  inference?: true;
  /** Some of its findings are milder or stricter than this. */
  varies?: true;
}

const BLOCK: RuleDefaults = { fast: 'block', final: 'block' };
const WARN: RuleDefaults = { fast: 'warn', final: 'warn' };
const GUESS: RuleDefaults = { ...WARN, inference: true };
const IN_FINAL: RuleDefaults = { fast: 'silent', final: 'block' };
const RISING: RuleDefaults = { fast: 'warn', final: 'block' };

export const BUILT_IN_RULES: ReadonlyMap<string, RuleDefaults> = new Map([
  ['test.failed', BLOCK],
  ['typecheck.failed', BLOCK],
  ['lint.failed', BLOCK],
  ['build.failed', BLOCK],
  ['acceptance.violated', BLOCK],
  ['secret.added', BLOCK],
  ['boundary.violated', BLOCK],
  ['licence.denied', BLOCK],
  ['investigation.production-change', BLOCK],
  ['test.weakened', { ...BLOCK, varies: true }],
  ['test.expectation-changed', { ...BLOCK, varies: true }],
  ['scope.sensitive', BLOCK],
  ['policy.loosened', BLOCK],
  ['api.breaking', { ...BLOCK, varies: true }],
  ['schema.breaking', BLOCK],
  ['acceptance.unknown', IN_FINAL],
  ['bugfix.no-reproduction', { ...IN_FINAL, varies: true }],
  ['feature.nothing-new', IN_FINAL],
  ['metric.not-improved', IN_FINAL],
  ['migration.no-recovery', IN_FINAL],
  ['migration.unproven', { ...IN_FINAL, varies: true }],
  ['maintenance.unproven', IN_FINAL],
  ['investigation.no-conclusion', IN_FINAL],
  ['check.unknown', RISING],
  ['scope.expanded', RISING],
  ['build.inherited', WARN],
  ['test.flaky', WARN],
  ['test.inherited', WARN],
  ['diff.too-large', WARN],
  ['dependency.added', WARN],
  ['suppression.added', WARN],
  ['api.changed', WARN],
  ['kind.mismatch', WARN],
  ['metric.undeclared', WARN],
  ['approval.invalid', WARN],
  ['cache.unreachable', WARN],
  ['sandbox.unavailable', WARN],
  ['test.missing', GUESS],
  ['scope.unrelated', GUESS],
  ['discovery.high-impact', GUESS],
]);

export const INFERRED_SIGNALS: readonly string[] = ['unrelated_files', 'cumulative_risk'];
