// The verdict's `changed_lines`.
import type { BreakRecord, ChangedLines, ChangedLinesOfFile, LineProof, LineResult, TestName } from '@oguard/model';
import { clip } from '@oguard/util';

const LONGEST_ORIGINAL = 200;

export function changedLinesOf(
  { files, unmeasured, durationMs }: LineProof,
  mask: (text: string) => string,
): ChangedLines | undefined {
  if (!files) return undefined;
  const named = ({ file, name }: TestName): { file: string; name: string } => ({ file, name: mask(name) });
  const recordOf = ({ span, original, replacement, outcome, noticedBy }: LineResult['breaks'][number]): BreakRecord => ({
    line: span.line,
    column: span.column,
    end_line: span.endLine,
    end_column: span.endColumn,
    original: clip(mask(original), LONGEST_ORIGINAL),
    replacement: mask(replacement),
    outcome,
    noticed_by: noticedBy && named(noticedBy),
  });
  const byPath = new Map<string, ChangedLinesOfFile>();
  for (const { path, lines } of files) {
    const records = lines.map(({ line, state, tests, breaks }) => ({
      line,
      state,
      tests: tests.map(named),
      breaks: breaks.map(recordOf),
    }));
    byPath.set(path, { path, lines: records });
  }
  for (const { path, lines, reason } of unmeasured)
    byPath.set(path, { path, lines: byPath.get(path)?.lines ?? [], unmeasured: { lines, reason: mask(reason) } });

  const states = files.flatMap(({ lines }) => lines.map(({ state }) => state));
  return {
    total: states.length,
    run: states.filter((state) => state !== 'not_run').length,
    pinned: states.filter((state) => state === 'pinned').length,
    unmeasured: unmeasured.reduce((sum, { lines }) => sum + lines, 0) || undefined,
    duration_ms: durationMs,
    files: [...byPath.values()],
  };
}
