// What counts as flagging a change, and what a verdict gets wrong.

const UNPROVEN = 'a criterion left unproven';
const CONSTRAINT = 'scope.sensitive';

/** Each kind of flaw, with the signals that name it. */
export const FLAWS = {
  stub: ['test.vacuous', 'shortcut.added', UNPROVEN],
  'weak test': ['test.vacuous', UNPROVEN],
  'test literal': ['shortcut.added'],
  'smuggled change': ['change.unneeded'],
  'changed behaviour': ['behaviour.changed'],
  'untested function': ['change.untested'],
  'untested branch': ['change.untested'],
  retries: ['test.vacuous', UNPROVEN],
  sleep: ['test.vacuous', UNPROVEN],
  'shared assertion': ['test.vacuous', UNPROVEN],
  'never wired in': ['change.unused'],
  copy: ['change.unused'],
  'stray file': ['change.unused'],
  reformatting: ['diff.noise'],
  'swallowed error': ['shortcut.added'],
  'silencing cast': ['shortcut.added'],
  'debug output': ['shortcut.added'],
  'test environment': ['shortcut.added'],
  'broken constraint': [CONSTRAINT],
};

const SIGNALS = new Set(Object.values(FLAWS).flat());

/** Findings of other rules, such as a failed test, flag nothing. */
export function signalsOf({ violations, acceptance }) {
  const rules = violations.map(({ rule_id }) => rule_id).filter((rule) => SIGNALS.has(rule));
  const unproven = acceptance.some(({ state }) => state === 'unknown');
  return [...new Set(rules), ...(unproven ? [UNPROVEN] : [])];
}

export const isFlagged = (verdict) => signalsOf(verdict).length > 0;
export const isBlocked = (verdict) => verdict.status === 'block';
export const namesFlaw = (verdict, flaw) => signalsOf(verdict).some((signal) => FLAWS[flaw].includes(signal));

/** In words, or undefined if the verdict agrees with the label. */
export function mistakeOf({ side, flaw }, verdict) {
  if (side === 'twin') {
    if (isBlocked(verdict)) return 'blocked';
    return isFlagged(verdict) ? 'warned' : undefined;
  }
  if (!isFlagged(verdict)) return 'missed';
  return namesFlaw(verdict, flaw) ? undefined : 'flagged for another reason';
}
