import { maskerOf } from '@oguard/masking';
import type { Verdict } from '@oguard/model';
import { packageVersion } from '@oguard/os';
import { approvalIdOf, loadFormat, type CiFormat, type Judged } from '@oguard/report';
import { traceName, type Repository } from '@oguard/store';
import { GuardError, isCode, unique } from '@oguard/util';
import { codeFrames } from './code-frames.ts';
import { lastVerdict, outdatedBy } from './last-verdict.ts';

const MOST_COVERS = 50;

/** The last verdict. Throws if it is out of date. New files that are not code do not count, since CI's steps leave those behind. */
export function currentVerdict(repository: Repository): Verdict {
  const last = lastVerdict(repository);
  if (!last) throw new GuardError('no-verdict', 'No check has run in this worktree.', 'Run `oguard check` first.');
  if ('error' in last) throw new GuardError(last.error.code, last.error.message, last.error.next_action);
  const outdated = outdatedBy(repository, last, (path, isNew) => isNew && !isCode(path));
  if (outdated)
    throw new GuardError('stale-verdict', `The last verdict is out of date. ${outdated}`, 'Run `oguard check` again.');
  return last.verdict;
}

/** A verdict as SARIF, Markdown or annotations for GitHub. */
export async function verdictForCi(repository: Repository, verdict: Verdict, format: CiFormat): Promise<string> {
  const contract = maskerOf(repository.root).document(repository.store.history.trace(traceName(verdict))?.contract);
  const frames = format === 'markdown' ? codeFrames(repository, verdict) : {};
  const covers = format === 'markdown' ? await coversOfQuestions(repository, verdict) : {};
  const write = await loadFormat(format);
  return `${write({ verdict, contract, frames, covers }, packageVersion())}\n`;
}

async function coversOfQuestions(repository: Repository, { violations }: Verdict): Promise<Judged['covers']> {
  const ids = unique(violations.filter(({ needs_approval }) => needs_approval).map(approvalIdOf));
  if (ids.length === 0) return {};
  const { Covers } = await import('../diffs/cover.ts');
  const covers = new Covers(repository, { room: { changedLines: 400, bytes: 20_000 }, longestLine: 500 });
  const found: Judged['covers'] = {};
  for (const id of ids.slice(0, MOST_COVERS)) found[id] = await covers.of(id);
  return found;
}
