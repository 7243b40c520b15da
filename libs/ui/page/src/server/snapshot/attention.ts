// Which files of a change need a person's eyes first.
import type { ChangedLinesOfFile, Contract, FileDiff, Verdict } from '@oguard/model';
import { isCode, isProse, isTestSide, languageOf, matcher } from '@oguard/util';
import { isUnder } from '@oguard/verdict';
import type { FileView } from '../../snapshot.ts';

type Named = Pick<FileDiff, 'path' | 'from'>;

export interface Attention {
  areaOf(this: void, file: Named): FileView['area'];
  /** Lower comes first. */
  rank(this: void, file: FileDiff): number;
}

export function attentionTo(
  verdict: Pick<Verdict, 'violations' | 'approved'> | undefined,
  contract: Pick<Contract, 'scope'> | undefined,
  linesOf: (path: string) => ChangedLinesOfFile | undefined,
): Attention {
  const { violations = [], approved = [] } = verdict ?? {};
  const among = (paths: string[]): ((file: Named) => boolean) => {
    const set = new Set(paths);
    return ({ path, from = path }) => set.has(path) || set.has(from);
  };
  const under = (...rules: Parameters<typeof isUnder>[1][]): string[] =>
    [...violations, ...approved].filter((each) => rules.some((rule) => isUnder(each, rule))).map(({ file }) => file);
  const isDeclared = matcher(contract?.scope.sensitive ?? []);
  const isSensitive = among(under('scope.sensitive'));
  const isOutside = among(under('scope.expanded', 'scope.unrelated'));
  const isBlocked = among(
    violations.flatMap(({ severity, file, thrown_at }) => (severity === 'block' ? [file, thrown_at?.file ?? file] : [])),
  );
  const hasFinding = among(violations.map(({ file }) => file));

  function areaOf(file: Named): FileView['area'] {
    if (isSensitive(file) || isDeclared(file.path) || isDeclared(file.from ?? file.path)) return 'sensitive';
    return isOutside(file) ? 'out of scope' : undefined;
  }

  function rank(file: FileDiff): number {
    const { path, isGenerated, added, removed } = file;
    const { lines = [], unmeasured } = linesOf(path) ?? {};
    const isProduction = (isCode(path) || languageOf(path) !== undefined) && !isTestSide(path) && !isGenerated;
    // No mark says anything about code that is gone.
    const isHeld = lines.length > 0 && lines.every(({ state }) => state === 'pinned') && !unmeasured && removed <= added;
    return [
      areaOf(file) === 'sensitive',
      areaOf(file) === 'out of scope',
      isBlocked(file),
      lines.some(({ state }) => state === 'not_run'),
      isProduction && !isHeld,
      hasFinding(file) && !isGenerated,
      !isGenerated && !isTestSide(path) && !isProse(path),
      !isGenerated && !isProse(path),
      !isGenerated,
      true,
    ].indexOf(true);
  }

  return { areaOf, rank };
}
