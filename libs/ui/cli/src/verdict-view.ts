import { codeFrames, type Repository } from '@oguard/engine';
import { maskerOf } from '@oguard/masking';
import { traceName, type Verdict } from '@oguard/model';
import { packageVersion } from '@oguard/os';
import { FORMATS, compact, verdictText } from '@oguard/report';
import { ciFormat, show } from './output.ts';
import { currentRepository } from './repository.ts';

export async function forCi(repository: Repository, verdict: Verdict, format: keyof typeof FORMATS): Promise<string> {
  const contract = maskerOf(repository.root).document(repository.store.history.trace(traceName(verdict))?.contract);
  const frames = format === 'markdown' ? codeFrames(repository, verdict) : {};
  return `${FORMATS[format]({ verdict, contract, frames }, packageVersion())}\n`;
}

/** `fields` join the JSON, and `lastLine` the text. */
export async function showVerdict(
  verdict: Verdict,
  { full, fields, lastLine }: { full?: boolean | undefined; fields?: object; lastLine?: string },
): Promise<void> {
  const format = ciFormat();
  if (format) {
    process.stdout.write(await forCi(currentRepository(), verdict, format));
    return;
  }
  const shown = full ? verdict : compact(verdict);
  show({ ...shown, ...fields }, () => {
    const frames = shown.violations.length > 0 ? codeFrames(currentRepository(), verdict, shown.violations) : {};
    return [verdictText(shown, frames), ...(lastLine ? [lastLine] : [])].join('\n');
  });
}
