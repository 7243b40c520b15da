import { isEnvFileName, maskingIn, sourceMasker } from '@oguard/masking';
import type { CodeFrame, TreeId, Verdict, Violation } from '@oguard/model';
import type { Repository } from '@oguard/store';
import { baseName, clip } from '@oguard/util';
import { isUnder } from '@oguard/verdict';

const AROUND = 2;
const WIDEST = 200;
const MOST_FRAMES = 100;

type Place = Pick<Violation, 'id' | 'file' | 'line'>;

const keepsSecrets = (path: string): boolean =>
  isEnvFileName(path) || /^\.(env|npmrc|netrc)|\.(env|pem|key)$|secret|credential/i.test(baseName(path));

/** The code at each finding, by the finding's id, as the tree that was judged has it. */
export function codeFrames(
  { root, trees }: Repository,
  verdict: Verdict,
  shown: Place[] = verdict.violations,
): Record<string, CodeFrame> {
  if (shown.length === 0 || !trees.exists(verdict.tree as TreeId)) return {};
  const { files } = trees.list(verdict.tree as TreeId);
  // Only the check knew which text was the secret, so no line of such a file is shown.
  const withheld = new Set(
    [...verdict.violations, ...verdict.approved].filter((finding) => isUnder(finding, 'secret.added')).map(({ file }) => file),
  );
  const framed = shown.filter(({ file }) => files.has(file) && !withheld.has(file) && !keepsSecrets(file)).slice(0, MOST_FRAMES);
  const paths = [...new Set(framed.map(({ file }) => file))];
  const texts = new Map(trees.readBlobs(paths.map((path) => files.get(path)!)).map((text, index) => [paths[index], text]));
  const inText = maskingIn(root);
  const inSource = sourceMasker(root, { secrets: [], envTexts: [] });
  return Object.fromEntries(
    framed.flatMap((violation) => {
      const frame = frameOf(texts.get(violation.file)!, violation, (line) => inText(inSource.lines(violation.file, [line])[0]!));
      return frame ? [[violation.id, frame]] : [];
    }),
  );
}

function frameOf(text: string, { line }: Place, mask: (text: string) => string): CodeFrame | undefined {
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  if (text === '' || text.includes('\0') || text.includes('PRIVATE KEY-----') || line < 1 || line > lines.length)
    return undefined;
  const start = Math.max(1, line - AROUND);
  return {
    start,
    // A line is cut after it is masked, since half a token no longer looks like one.
    lines: lines.slice(start - 1, line + AROUND).map((each) => clip(mask(each.slice(0, 10 * WIDEST)), WIDEST)),
  };
}
