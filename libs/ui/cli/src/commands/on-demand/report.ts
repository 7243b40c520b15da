// The work of `oguard report`, loaded only when that command runs.
import { resolve } from 'node:path';
import { currentVerdict, verdictForCi } from '@oguard/engine';
import { offlinePage } from '@oguard/page';
import { writeVerdictFile } from '@oguard/report';
import { GuardError } from '@oguard/util';
import { ciFormat, show } from '../../output.ts';
import { currentRepository } from '../../repository.ts';

export async function writeReport(output: string | undefined): Promise<void> {
  const format = ciFormat();
  if (output === '' || (output === undefined && !format))
    throw new GuardError('usage', 'The page needs a file to go to.', 'Run: oguard report --output report.html');
  const repository = currentRepository();
  const path = output && resolve(output);
  const content = format
    ? await verdictForCi(repository, currentVerdict(repository), format)
    : await offlinePage(repository, path!);
  if (!output) {
    process.stdout.write(content);
    return;
  }
  writeVerdictFile(process.cwd(), output, content);
  show({ output: path, format: format ?? 'html', bytes: Buffer.byteLength(content) }, () => `Wrote ${output}.`);
}
