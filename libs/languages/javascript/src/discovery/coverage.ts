// The parts of a test script that measure coverage. A run of chosen files goes without them.
import type { Command } from '@oguard/model';
import { shellJoin } from '@oguard/util';
import { leniently } from './leniently.ts';
import { coverageWrapperOf, launcherLength } from './programs.ts';
import { joinSegments, type Segment } from './script.ts';

const CHECKS_COVERAGE = /^(nyc|c8|istanbul) (check-coverage|report\b.*--(check-coverage|100))/;

/** `steps` make up one test command. The steps that check its coverage afterwards are among `script`. */
export function coverageOf(steps: Segment[], script: Segment[]): Command['coverage'] {
  const wrapper = steps.map(coverageWrapperOf).find((words) => words.length > 0) ?? [];
  const after = script.filter(({ words }) => CHECKS_COVERAGE.test(words.slice(launcherLength(words)).join(' ')));
  if (wrapper.length === 0 && after.length === 0) return undefined;
  return { wrapper, asWritten: joinSegments([...steps, ...after], steps[0]!.cwd), after: after.map(({ words }) => words) };
}

/** A runner that we do not know keeps its wrapper, which may load its set-up, but a missed threshold is no failed test. */
export function withoutThresholds(segment: Segment): Segment {
  const wrapper = coverageWrapperOf(segment);
  if (wrapper.length === 0) return segment;
  const start = segment.words.indexOf(wrapper[0]!);
  const rest = segment.words.slice(start + wrapper.length);
  const text = rest.map((word) => (segment.patterns?.includes(word) ? word : shellJoin([word]))).join(' ');
  return { ...segment, text: `${shellJoin(leniently(wrapper))} ${text}` };
}
