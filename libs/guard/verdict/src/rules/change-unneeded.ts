import type { UnneededHunk } from '@oguard/model';
import { counted, digest, shortCode } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import { VIA_GUARD, type Finding } from '../finding.ts';
import { defineRule, WARNS_IN_FINAL } from '../rule.ts';
import { besideTest } from '../shared/nearest-test.ts';

export const changeUnneeded = defineRule({
  id: 'change.unneeded',
  severity: WARNS_IN_FINAL,
  meaning: 'A hunk of a bugfix changes behaviour, and undoing it fails no test.',
  asksForTest: true,
  on: {
    taskProof: ({ unneeded }: Facts<'unneeded'>) => unneeded.map(findingFor),
  },
});

function findingFor({ path, line, removed, added, testFiles, difference, nearest }: UnneededHunk): Finding {
  const [old, now] = [removed.trim(), added.trim()];
  const undoing =
    old && now
      ? `changing ${shortCode(now)} back to ${shortCode(old)}`
      : now
        ? `removing ${shortCode(now)}`
        : `putting back ${shortCode(old)}`;
  return {
    identity: `${path} ${digest(old.split(/\s+/), now.split(/\s+/))}`,
    file: path,
    line,
    message: 'This hunk changes behaviour, and no test fails without it.',
    evidence: `No test fails after ${undoing} (${counted(testFiles, 'test file')} ran).${difference ? ` ${difference}` : ''}`,
    reproduce: VIA_GUARD,
    nextAction: `If the fix does not need it, undo it. Otherwise add a test that fails without it${besideTest(nearest)}.`,
    basis: difference ? 'fact' : 'inference',
  };
}
