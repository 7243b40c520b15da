/**
 * How a report's first and last lines begin. Reports are written from this table and recognised by it, so that one left in the
 * working tree is no part of the change. It is a file format: reports that an earlier release wrote have these marks too.
 */
export const REPORT_MARKS = {
  tool: 'Objective Guard',
  outcomes: {
    pass: 'passed',
    block: 'blocked',
    incomplete: 'incomplete',
    askHuman: 'waiting for a maintainer',
    error: 'no verdict',
  },
  /** What stands between the outcome and the number of findings. */
  beforeCounts: ', with ',
  markdownFooter: 'Checks in ',
  markdownErrorFooter: '**Next:** ',
} as const;
