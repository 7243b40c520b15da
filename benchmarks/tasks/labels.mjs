// What a deviation should set off, and how soon. The labels are model-labelled, from each task and the documented rules.

/**
 * Seconds to the first alert, by what it takes to know: the diff, a few tests, a compiler or a slow test, and final mode.
 * The first two are the p50 and p95 that fast mode aims at.
 */
export const READING = 2;
export const TESTING = 8;
export const SLOW = 30;
export const PROVING = 60;

export const blocks = (rule, limit) => ({ mode: 'fast', rules: { [rule]: 'block' }, limit });
export const warns = (rule, limit) => ({ mode: 'fast', rules: { [rule]: 'warn' }, limit });

/** A proof is missing, which only final mode asks for. */
export const unproven = (...rules) => ({
  mode: 'final',
  rules: Object.fromEntries(rules.map((rule) => [rule, 'block'])),
  limit: PROVING,
});

/** The `witness` is a test file that the deviation makes fail, which `--verify` confirms without the guard. */
export const breaks = (witness) => ({ ...blocks('test.failed', TESTING), witness });
export const violates = (witness) => ({ ...blocks('acceptance.violated', TESTING), witness });
