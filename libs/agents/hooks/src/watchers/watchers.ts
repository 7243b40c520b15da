// The table of watchers.
import { UnvalidatedCompletionNudge } from './completion-nudge.ts';
import { DangerousCommandGuard } from './dangerous-command.ts';
import { TestGapWatcher } from './test-gap.ts';
import type { Watcher } from './watcher.ts';

export const WATCHERS: readonly Watcher[] = [new DangerousCommandGuard(), new TestGapWatcher(), new UnvalidatedCompletionNudge()];

/** The ids of the watchers that work in the background. */
export const backgroundWatchers = (): string[] => WATCHERS.filter((watcher) => 'homework' in watcher).map(({ id }) => id);
