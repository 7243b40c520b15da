import { join } from 'node:path';
import type { Trees } from '@oguard/git';
import type { RunEvidence, RunSpec } from '@oguard/model';
import { statsOf } from '@oguard/os';
import { isGuardFile } from '@oguard/util';

/** Runs a command on the working tree, and voids its evidence unless the tree held the planned content throughout. */
export async function runWatched(
  trees: Trees,
  watch: NonNullable<RunSpec['watch']>,
  run: () => Promise<RunEvidence>,
): Promise<RunEvidence> {
  const { root } = trees;
  const paths = watch.rewritesAllowed ? [] : [...trees.list(watch.tree).files.keys()].filter((path) => !isGuardFile(path));
  const stamps = (): (number | undefined)[] => paths.map((path) => statsOf(join(root, path))?.ctimeMs);

  const attempt = async (): Promise<{ evidence: RunEvidence; rewritten: string[] }> => {
    const before = stamps();
    const early = trees.drift(watch.tree);
    if (early.moved.length > 0) {
      return {
        evidence: {
          ending: 'moved',
          exitCode: null,
          output: '',
          truncated: false,
          moved: early.moved,
          steady: false,
          durationMs: 0,
        },
        rewritten: [],
      };
    }
    const evidence = await run();
    if (evidence.ending === 'cancelled' && !evidence.journal) return { evidence, rewritten: [] };
    const late = trees.drift(watch.tree);
    if (late.moved.length > 0)
      return { evidence: { ...evidence, ending: 'moved', moved: late.moved, steady: false }, rewritten: [] };
    const after = stamps();
    const stirred = [early, late].flatMap((drift) => [...drift.appeared, ...drift.litter]);
    const rewritten = paths.filter((path, index) => before[index] !== after[index] && !stirred.includes(path));
    return { evidence: { ...evidence, steady: stirred.length === 0 }, rewritten };
  };

  const first = await attempt();
  if (first.rewritten.length === 0) return first.evidence;
  if (first.evidence.ending !== 'exited') return { ...first.evidence, steady: false };
  // Written to, yet the same: an edit that was undone, or the command's own habit. A second run tells which.
  const second = await attempt();
  const moved = second.rewritten.filter((path) => !first.rewritten.includes(path));
  return moved.length > 0 ? { ...second.evidence, ending: 'moved', moved, steady: false } : second.evidence;
}
