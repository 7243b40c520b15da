// The text of `oguard stats`.
import { counted, duration } from '@oguard/util';
import type { Metrics, Share, Spread } from './metrics.ts';

const NONE = 'nothing to count yet';

const percent = ({ rate, count, of }: Share, noun: string): string =>
  rate === null ? NONE : `${Math.round(100 * rate)}% (${count} of ${counted(of, noun)})`;

const range = ({ p50, p95, samples }: Spread, noun: string, unit: (value: number) => string = duration): string =>
  samples === 0 ? NONE : `p50 ${unit(p50!)}, p95 ${unit(p95!)} (${counted(samples, noun)})`;

export function metricLines(metrics: Metrics): string[] {
  const { detection_delay: delay, duration_ms: durations } = metrics;
  return [
    `Found before the final check: ${percent(metrics.detected_before_completion, 'finding')}`,
    `Time to a new finding: ${range(metrics.first_signal_ms, 'verdict')}`,
    `Checks avoided: ${percent(metrics.checks_avoided, 'check')}`,
    `Blocks known to be false: ${percent(metrics.false_blocks, 'block')}`,
    `Closed with unknown criteria: ${percent(metrics.closed_with_unknown_criteria, 'session')}`,
    `Mended within two patches: ${percent(metrics.corrected_within_two_patches, 'block')}`,
    `Patches before a finding, at most: ${range(delay.patches, 'finding', String)}`,
    `Turns before a finding, at most: ${range(delay.turns, 'finding', String)}`,
    `Cache hits: ${percent(metrics.cache_hits, 'check')}`,
    `Fast mode: ${range(durations.fast, 'verdict')}`,
    `Final mode: ${range(durations.final, 'verdict')}`,
  ];
}
