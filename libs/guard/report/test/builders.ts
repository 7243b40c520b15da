// Small builders of verdicts. Each starts from an ordinary case, so that a test states only what it is about.

export const violation = (fields = {}) => ({
  id: 'f1',
  rule_id: 'test.failed',
  severity: 'block',
  basis: 'fact',
  file: 'src/add.test.ts',
  line: 3,
  message: 'Test failed: adds',
  evidence: 'expected 3 to be 4',
  reproduce: 'npx vitest run src/add.test.ts',
  next_action: 'Mend the code so that this test passes.',
  command: 'npm test',
  ...fields,
});

export const verdict = (violations = [violation()], fields = {}) => ({
  schema_version: 1,
  status: violations.some(({ severity }) => severity === 'block') ? 'block' : violations.length > 0 ? 'warn' : 'pass',
  mode: 'final',
  kind: 'feature',
  baseline: 'ba5e11ne0123456789',
  next: violations.some(({ severity }) => severity === 'block') ? 'correct' : 'continue',
  complete: true,
  impact: {
    risk: 'low',
    confidence: 'high',
    modules: ['app'],
    files: ['src/add.ts'],
    symbols: [],
    public_boundaries: [],
    uncertainty: [],
  },
  violations,
  acceptance: [],
  proofs: [],
  approved: [],
  unverified_constraints: [],
  drift: {
    scope_expansion: 0,
    public_boundary_changes: 0,
    unrelated_files: 0,
    new_dependencies: 0,
    criteria_without_evidence: 0,
    cumulative_risk: 'low',
  },
  inherited: [],
  pending: [],
  deferred_to_ci: [],
  not_checked: [],
  checks: [],
  checks_run: 1,
  checks_cached: 2,
  checks_skipped: 3,
  duration_ms: 1500,
  ...fields,
});

/** What the formats for CI are given. */
export const judged = (one = verdict(), fields = {}) => ({
  verdict: one,
  contract: undefined,
  frames: {},
  covers: {},
  ...fields,
});
