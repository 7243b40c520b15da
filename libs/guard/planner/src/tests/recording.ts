// What recording may cost, and what leaving tests out has to save.
import type { RecorderOrders, RunRequest, Suite } from '@oguard/model';
import { isOff } from '@oguard/os';

/** From here on, a few milliseconds for each file add up, and so does a second run of each file that fails. */
const LARGE_SUITE = 20;

export const isRecording = (): boolean => !isOff('OGUARD_RECORD');

export const splittingOf = ({ tests }: Suite): NonNullable<RecorderOrders['split']> =>
  tests.length < LARGE_SUITE ? { freeCuts: 12, leastMs: 0 } : { freeCuts: 0, leastMs: 250 };

/** A run that a finding waits for is not slowed by cuts. */
export function recorderOrders(requests: [RunRequest, ...RunRequest[]]): RecorderOrders {
  const [{ urgent, check }] = requests;
  const subsets = requests.flatMap(({ files, subset }) =>
    subset ? [[files[0]!, { titles: subset.titles, tests: subset.tests }] as const] : [],
  );
  return { subsets: Object.fromEntries(subsets), split: urgent ? undefined : splittingOf(check.suite!) };
}
