import { resolve } from 'node:path';
import { lastVerdict, outdatedBy, type Repository } from '@oguard/engine';
import type { Verdict } from '@oguard/model';
import { pathWithin } from '@oguard/os';
import { pageDocument } from '@oguard/page';
import { writeVerdictFile } from '@oguard/report';
import { GuardError, isCode } from '@oguard/util';
import { ciFormat, show } from '../output.ts';
import { currentRepository } from '../repository.ts';
import { forCi } from '../verdict-view.ts';
import { snapshotOf } from './snapshot.ts';

export async function writeReport(output: string | undefined): Promise<void> {
  const format = ciFormat();
  if (output === '' || (output === undefined && !format))
    throw new GuardError('usage', 'The page needs a file to go to.', 'Run: oguard report --output report.html');
  const repository = currentRepository();
  const path = output && resolve(output);
  const content = format
    ? await forCi(repository, currentVerdict(repository), format)
    : pageDocument({
        snapshot: { ...(await snapshotOf(repository, { own: pathWithin(repository.root, path!) })), busy: false },
        writtenAt: Date.now(),
      });
  if (!output) {
    process.stdout.write(content);
    return;
  }
  writeVerdictFile(process.cwd(), output, content);
  show({ output: path, format: format ?? 'html', bytes: Buffer.byteLength(content) }, () => `Wrote ${output}.`);
}

/** A pass for other code must not reach a pull request. New files that are not code are what CI's steps leave behind. */
function currentVerdict(repository: Repository): Verdict {
  const last = lastVerdict(repository);
  if (!last) throw new GuardError('no-verdict', 'No check has run in this worktree.', 'Run `oguard check` first.');
  if ('error' in last) throw new GuardError(last.error.code, last.error.message, last.error.next_action);
  const outdated = outdatedBy(repository, last, (path, isNew) => isNew && !isCode(path));
  if (outdated)
    throw new GuardError('stale-verdict', `The last verdict is out of date. ${outdated}`, 'Run `oguard check` again.');
  return last.verdict;
}
