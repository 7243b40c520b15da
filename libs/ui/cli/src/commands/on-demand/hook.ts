// Answering a hook, loaded only when `oguard hook` runs.
import { runHook } from '@oguard/hooks';

export const answerHook = (host: string, via: string | true | undefined): Promise<never> =>
  runHook(host, typeof via === 'string' ? ['--via', via] : []);
