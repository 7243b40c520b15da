// Figures on how well the guard works here, from its past verdicts.
import type { Mode, PastVerdict } from '@oguard/model';
import { findingHistoriesIn } from './finding-history.ts';

/** `rate` is null where nothing was counted, since that is not a rate of 0. */
export interface Share {
  rate: number | null;
  count: number;
  of: number;
}

export interface Spread {
  p50: number | null;
  p95: number | null;
  samples: number;
}

export interface Metrics {
  detected_before_completion: Share;
  first_signal_ms: Spread;
  checks_avoided: Share;
  false_blocks: Share;
  closed_with_unknown_criteria: Share;
  corrected_within_two_patches: Share;
  /** No host tells a hook of tokens. */
  detection_delay: { patches: Spread; turns: Spread; tokens: null };
  cache_hits: Share;
  duration_ms: Record<Mode, Spread>;
}

const share = (count: number, of: number): Share => ({
  rate: of === 0 ? null : Math.round((1000 * count) / of) / 1000,
  count,
  of,
});

const shareOf = <T>(all: T[], counts: (each: T) => boolean | undefined): Share => share(all.filter(counts).length, all.length);

/** By nearest rank, so that each figure is one that was measured. */
function spread(values: number[]): Spread {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (part: number): number | null => sorted[Math.ceil(part * sorted.length) - 1] ?? null;
  return { p50: at(0.5), p95: at(0.95), samples: sorted.length };
}

const total = (verdicts: PastVerdict[], name: keyof PastVerdict['checks']): number =>
  verdicts.reduce((sum, { checks }) => sum + checks[name], 0);

/** `closed` has, for each closed session, how many of its criteria were unknown. */
export function metricsOf(history: PastVerdict[], closed: number[]): Metrics {
  const findings = findingHistoriesIn(history);
  const blocks = findings.filter(({ blocked }) => blocked);
  // Checking one change again, or no change, avoids nothing more.
  const changes = [
    ...new Map(
      history.filter(({ changedFiles }) => changedFiles > 0).map((each) => [`${each.tree} ${each.mode}`, each]),
    ).values(),
  ];
  const durations = (mode: Mode): Spread =>
    spread(history.filter((each) => each.mode === mode).map(({ durationMs }) => durationMs));
  return {
    detected_before_completion: shareOf(findings, ({ first }) => first.mode === 'fast'),
    first_signal_ms: spread(Array.from(new Set(findings.map(({ first }) => first)), ({ durationMs }) => durationMs)),
    checks_avoided: share(total(changes, 'skipped'), total(changes, 'skipped') + total(changes, 'planned')),
    false_blocks: shareOf(blocks, ({ wasFalse }) => wasFalse),
    closed_with_unknown_criteria: shareOf(closed, (unknown) => unknown > 0),
    corrected_within_two_patches: shareOf(
      blocks.filter(({ mendedInTwo }) => mendedInTwo !== undefined),
      ({ mendedInTwo }) => mendedInTwo,
    ),
    detection_delay: {
      patches: spread(findings.map(({ late }) => late.patches)),
      turns: spread(findings.flatMap(({ late }) => late.turns ?? [])),
      tokens: null,
    },
    cache_hits: share(total(history, 'cached'), total(history, 'cached') + total(history, 'run')),
    duration_ms: { fast: durations('fast'), final: durations('final') },
  };
}
