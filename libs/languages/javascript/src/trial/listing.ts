import { isAbsolute } from 'node:path';
import type { Trial } from '@oguard/model';
import { pathWithin } from '@oguard/os';
import { isGuardFile } from '@oguard/util';
import { NoAnswer, type Layout, type Place } from '../checks/tests/layout.ts';
import { trialAfter } from './place.ts';

/** Tries a runner by asking for its tests. `further` may find something wrong with its answer. */
export async function tryListing(
  tool: string,
  { dir }: Place,
  asked: Promise<Layout>,
  further?: (layout: Layout) => Promise<Trial | undefined>,
): Promise<Trial> {
  try {
    const layout = await asked;
    const trial = await further?.(layout);
    if (trial && trial.outcome !== 'starts') return trial;
    const tests = layout.tests.flatMap((path) => (isAbsolute(path) ? (pathWithin(dir, path) ?? []) : path));
    return { outcome: 'starts', tests: tests.filter((path) => !isGuardFile(path)) };
  } catch (error) {
    if (!(error instanceof NoAnswer)) throw error;
    // The shell that waits for Jest's two answers succeeds without them.
    return trialAfter(tool, { ...error.run, exitCode: 1 });
  }
}
