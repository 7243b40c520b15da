/** Each signal's name in a verdict and in the policy, with its label for people. */
export const DRIFT_SIGNALS = [
  ['scope_expansion', 'Files outside the scope'],
  ['unrelated_files', 'Unrelated files'],
  ['public_boundary_changes', 'Public boundary changes'],
  ['new_dependencies', 'New dependencies'],
  ['criteria_without_evidence', 'Criteria without evidence'],
  ['cumulative_risk', 'Cumulative risk'],
] as const;

/** These rest on a guess, so they cannot block by themselves. */
export const INFERRED_SIGNALS: readonly string[] = ['unrelated_files', 'cumulative_risk'];
