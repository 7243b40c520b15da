import { isOnly } from '@oguard/contract';
import type { ChangedFile } from '@oguard/model';
import type { Facts } from '../facts/facts.ts';
import { BLOCKS, defineRule } from '../rule.ts';
import { aboutFile } from '../shared/places.ts';

const SCRATCH_FILE = /\.(txt|log|csv|tsv|jsonl?|png|svg|html|cpuprofile|heapsnapshot|sh|py|ipynb)$/;
const SOURCE_FOLDER = /(^|\/)(src|lib|app|migrations)\//;
const CONFIG_FILE = /(package|config)\.json$/;

export const investigationProductionChange = defineRule({
  id: 'investigation.production-change',
  severity: BLOCKS,
  meaning: 'An investigation changes production code.',
  on: {
    taskKind(facts: Facts<'contract' | 'impact' | 'testSide'>) {
      if (!isOnly(facts.contract, 'investigation')) return [];
      return facts.impact.changes
        .filter((change) => touchesProduction(change, facts))
        .map(({ path }) => ({
          ...aboutFile(facts, path),
          objective: facts.contract,
          message: `An investigation changed ${path}.`,
          evidence: 'It may add tests, notes and scratch scripts, but leaves production code and its configuration as they are.',
          nextAction:
            'Undo it, and put the proposal in the conclusion. To make the change, ask for another kind: oguard amend --kind KIND --reason TEXT',
        }));
    },
  },
});

function touchesProduction({ path, role, status, production }: ChangedFile, { testSide }: Facts<'testSide'>): boolean {
  if (production || role === 'lockfile') return true;
  if (role !== 'unplaced' || testSide.has(path)) return false;
  const isScratch = status === 'added' && SCRATCH_FILE.test(path) && !SOURCE_FOLDER.test(path) && !CONFIG_FILE.test(path);
  return !isScratch;
}
