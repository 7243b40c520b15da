import type { Block } from '@oguard/model';

const BEFORE_ARM = /(\?|:|&&|\|\|)\s*$/;
const AFTER_ARM = /^\s*([:;,)\]}]|$)/;

/** In `a ? b : c` with a new condition, `c` stands on a changed line and is no changed branch. `removed` are the old lines. */
export function excuseOldArms(blocks: Block[], removed: string[]): Block[] {
  const wasArm = (arm: string): boolean =>
    removed.some((line) => {
      const at = line.lastIndexOf(arm);
      return at >= 0 && BEFORE_ARM.test(line.slice(0, at)) && AFTER_ARM.test(line.slice(at + arm.length));
    });
  return blocks.map((block) => (block.arm !== undefined && wasArm(block.arm) ? { ...block, isExcused: true } : block));
}
