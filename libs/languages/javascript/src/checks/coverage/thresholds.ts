import type { Suite } from '@oguard/model';

/** For a runner with flags like Jest's and Vitest's: whether coverage is on and has a threshold, by a flag or by its config. */
export function thresholdsApply(args: string[], configured: Suite['coverage']): boolean {
  const flags = args.join(' ');
  const isOff = /--(no-coverage|(coverage|coverage\.enabled|collect-?coverage)[= ]false)( |$)/i.test(flags);
  const isOn = /--(coverage|coverage\.enabled|collect-?coverage)(=true)?( |$)/i.test(flags);
  const byFlag = /--coverage(\.thresholds|-?threshold)/i.test(flags);
  return !isOff && (isOn || configured?.enabled === true) && (byFlag || configured?.hasThresholds === true);
}
