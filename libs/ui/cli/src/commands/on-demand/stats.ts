// The work of `oguard stats`, loaded only when that command runs.
import { readStats } from '@oguard/engine';
import { backgroundWatchers } from '@oguard/hooks';
import { show } from '../../output.ts';
import { currentRepository } from '../../repository.ts';
import { statsDocument, statsLines } from '../../views/stats.ts';

export async function showStats(): Promise<void> {
  const stats = await readStats(currentRepository(), backgroundWatchers());
  show(statsDocument(stats), () => statsLines(stats));
}
