// A warm runner fills every core, so a test that depends on timing can fail there for no fault of the change.
import type { PlannedCheck } from '@oguard/model';
import { digest } from '@oguard/util';
import { hasPassOnRecord } from './baseline.ts';
import type { RunContext } from './context.ts';
import { mayHaveCollided, showsToo } from './repeats.ts';
import { repeatOf } from './requests.ts';

const WAITS_OR_DRAWS = /\b(sleep|delay|wait\w*|find(All)?By\w+|set(Timeout|Interval)|(Date|performance)\.now|Math\.random)\(/;

/**
 * Fast mode blocks on a file that passed at the baseline without waiting for its cold repeat. Such a test must first fail again in
 * the warm runner, with nothing beside it, which takes moments. If it does not, the failure is `doubted`, and the repeat decides.
 */
export function secondLook({ mode, evidence, change }: RunContext, check: PlannedCheck): 'pending' | 'doubted' | undefined {
  const { key, files, subset } = check;
  const request = { check, key, files };
  const first = mode === 'fast' && evidence.peek(key) ? evidence.ask(request) : undefined;
  if (!first?.warm || !first.failures.some(({ level }) => level === 'test') || files.length !== 1) return undefined;
  if (!hasPassOnRecord(evidence, check) || mayHaveCollided(request, first)) return undefined;
  if (evidence.peek(repeatOf(request, first).key) || !WAITS_OR_DRAWS.test(change.read(files[0]!))) return undefined;

  const ofSome = subset && evidence.peek(subset.key);
  const wasSeenBefore = ofSome?.status === 'failed' && ofSome.finishedAt < first.finishedAt;
  const other = wasSeenBefore
    ? ofSome
    : evidence.ask({ ...request, urgent: true, alone: true, key: digest(key, first.finishedAt, 'second look') });
  if (!other) return 'pending';
  return first.failures.some((failure) => showsToo(other, failure)) ? undefined : 'doubted';
}
