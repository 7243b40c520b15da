import { codeFrames, verdictForCi } from '@oguard/engine';
import type { Verdict } from '@oguard/model';
import { compact, verdictLines } from '@oguard/report';
import { ciFormat, show } from '../output.ts';
import { currentRepository } from '../repository.ts';

/** `fields` join the JSON, and `lastLine` the text. */
export async function showVerdict(
  verdict: Verdict,
  { full, fields, lastLine }: { full?: boolean | undefined; fields?: object; lastLine?: string },
): Promise<void> {
  const format = ciFormat();
  if (format) {
    process.stdout.write(await verdictForCi(currentRepository(), verdict, format));
    return;
  }
  const shown = full ? verdict : compact(verdict);
  show({ ...shown, ...fields }, () => {
    const frames = shown.violations.length > 0 ? codeFrames(currentRepository(), verdict, shown.violations) : {};
    return [...verdictLines(shown, frames), ...(lastLine ? [lastLine] : [])];
  });
}
