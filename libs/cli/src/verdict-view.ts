import { codeFrames, openRepository, type Repository } from '@oguard/engine';
import type { FORMATS } from '@oguard/formats';
import { traceName, type Verdict } from '@oguard/model';
import { compact, verdictText } from '@oguard/report';
import { maskerOf, packageVersion } from '@oguard/system';
import { ciFormat, show } from './output.ts';

export async function forCi(repository: Repository, verdict: Verdict, format: keyof typeof FORMATS): Promise<string> {
  const contract = maskerOf(repository.root).document(repository.store.history.trace(traceName(verdict))?.contract);
  const frames = format === 'markdown' ? codeFrames(repository, verdict) : {};
  return `${(await import('@oguard/formats')).FORMATS[format]({ verdict, contract, frames }, packageVersion())}\n`;
}

/** `fields` join the JSON, and `lastLine` the text. */
export async function showVerdict(
  verdict: Verdict,
  { full, fields, lastLine }: { full?: boolean | undefined; fields?: object; lastLine?: string },
): Promise<void> {
  const format = ciFormat();
  if (format) {
    process.stdout.write(await forCi(openRepository(process.cwd()), verdict, format));
    return;
  }
  const shown = full ? verdict : compact(verdict);
  show({ ...shown, ...fields }, () => {
    const frames = shown.violations.length > 0 ? codeFrames(openRepository(process.cwd()), verdict, shown.violations) : {};
    return [verdictText(shown, frames), ...(lastLine ? [lastLine] : [])].join('\n');
  });
}
