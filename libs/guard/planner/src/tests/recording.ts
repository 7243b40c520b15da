// What recording may cost, and what leaving tests out has to save.
import type { RecorderOrders, RunRequest, Suite } from '@oguard/model';
import { isOff } from '@oguard/os';

/** What a whole suite, and one file of it, may spend on telling tests apart, however quick they are. */
const SPARE_MS = { suite: 1500, file: 400 };
/** From here on, so many files may fail that their second runs add up. Leaving tests out then has to save something. */
const LARGE_SUITE = 20;
const LEAST_SAVING_MS = 250;

export const isRecording = (): boolean => !isOff('OGUARD_RECORD');

export const splittingOf = ({ tests, recorder }: Suite): NonNullable<RecorderOrders['split']> => ({
  spareMs: Math.min(SPARE_MS.file, SPARE_MS.suite / tests.length),
  leastMs: tests.length < LARGE_SUITE && !recorder?.loadsDom ? 0 : LEAST_SAVING_MS,
});

/** A run that a finding waits for is not slowed by cuts. */
export function recorderOrders(requests: [RunRequest, ...RunRequest[]]): RecorderOrders {
  const [{ urgent, check }] = requests;
  const subsets = requests.flatMap(({ files, subset }) =>
    subset ? [[files[0]!, { titles: subset.titles, tests: subset.tests }] as const] : [],
  );
  return { subsets: Object.fromEntries(subsets), split: urgent ? undefined : splittingOf(check.suite!) };
}
