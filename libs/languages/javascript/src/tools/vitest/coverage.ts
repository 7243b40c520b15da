import { shellJoin } from '@oguard/util';
import { thresholdsApply } from '../../checks/coverage/thresholds.ts';
import { withoutFlag } from '../arguments.ts';
import type { RunnerCoverage } from '../descriptor.ts';

export const vitestCoverage: RunnerCoverage = {
  hasThresholds: thresholdsApply,
  argumentsOf({ args, rewritesThresholds }, reports) {
    const kept = withoutFlag(args, /^--(coverage\.reports-?directory|reporter|output-?file.*)$/i)
      .filter((word) => !/^(--coverage\.thresholds\.auto-?update|(watch|dev|--run)$)/i.test(word))
      // Vitest refuses the bare flag beside one with a dot.
      .map((word) => word.replace(/^--coverage(?==|$)/, '--coverage.enabled'));
    const added = ['--run', '--reporter=dot'];
    if (reports) added.push(`--coverage.reportsDirectory=${reports}`);
    if (reports && rewritesThresholds) added.push('--coverage.thresholds.autoUpdate=false');
    return { kept, added };
  },
  plainLine: ({ launcher, args, line }) =>
    args.includes('run') || args.includes('--run') ? line : shellJoin([...launcher, ...args, '--run']),
};
