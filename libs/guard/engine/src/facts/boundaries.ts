// What the comparisons of public contracts add to the facts.
import type { Diff } from '@oguard/drift';
import type { Boundaries, BoundaryChange, Consumer, ImpactSet } from '@oguard/model';
import type { BoundaryPlan } from '@oguard/planner';
import { byText, listed, unique } from '@oguard/util';

/** The workspace's own files that import an entry point, and that name the export. */
export function consumersOf(diff: Diff, { imported }: BoundaryChange): Consumer[] {
  if (!imported) return [];
  const { specifier, name } = imported;
  const users = [...diff.analysis.graph.modules].flatMap(([file, { links }]) => {
    const link = links.find((each) => each.specifier === specifier);
    return link ? [{ file, line: link.line }] : [];
  });
  const texts = diff.readAll(
    diff.tree,
    users.map(({ file }) => file),
  );
  const quoted = specifier.replace(/\W/g, '\\$&');
  // A name may stand in a file for other reasons, so it counts only in the import, or as a member of a whole module.
  const takes = (text: string): boolean => {
    const clauses = Array.from(
      text.matchAll(
        new RegExp(`\\b(?:import|export|const|let|var)\\b([^;'"]*?)(?:from|require\\(|import\\()\\s*['"]${quoted}['"]`, 'g'),
      ),
      (match) => match[1]!,
    );
    if (name === 'default') return clauses.some((clause) => /^\s*(type\s+)?[\w$]|\bdefault\b/.test(clause));
    const words = (source: string): string[] => source.split(/[^\w$]+/);
    return (
      clauses.some((clause) => words(clause).includes(name)) ||
      (clauses.every((clause) => !clause.includes('{')) && words(text).includes(name))
    );
  };
  return users.filter((_, index) => name === '*' || takes(texts[index]!)).toSorted((a, b) => byText(a.file, b.file));
}

/** The impact, with what the comparisons found in place of the guess from syntax. */
export function withBoundaries(impact: ImpactSet, plan: BoundaryPlan, { changes, unseen, byName }: Boundaries): ImpactSet {
  const guessed = unseen ? impact.publicBoundaries : [];
  const risky = guessed.length + plan.named.length > 0 || changes.some(({ effect }) => effect !== 'compatible');
  const doubts = [
    ...plan.doubts,
    ...(byName.length > 0
      ? [
          `The exports of ${listed(byName.map((folder) => (folder === '.' ? 'the package' : folder)))} are plain JavaScript, and are compared by name alone.`,
        ]
      : []),
  ];
  return {
    ...impact,
    publicBoundaries: unique([...changes.map(({ name }) => name), ...guessed, ...plan.named]),
    risk: risky ? 'high' : changes.length > 0 && impact.risk === 'low' ? 'medium' : impact.risk,
    uncertainty: [...impact.uncertainty, ...doubts],
    confidence: doubts.length > 0 && impact.confidence === 'high' ? 'medium' : impact.confidence,
  };
}

/** A report outlives edits inside function bodies, which move its lines. */
export function relocated(diff: Diff, boundaries: Boundaries): Boundaries {
  const changes = boundaries.changes.map((change) => {
    const lines = change.anchor === undefined ? [] : (diff.now(change.file) ?? '').split('\n');
    const places = lines.flatMap((text, index) => (text.trim() === change.anchor ? [index + 1] : []));
    return {
      ...change,
      line: places.toSorted((a, b) => Math.abs(a - change.line) - Math.abs(b - change.line))[0] ?? change.line,
    };
  });
  return { ...boundaries, changes };
}
