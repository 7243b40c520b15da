// Joins a verdict's own findings with those that unfinished sessions left, so that one change to a file stands once.
import type { Violation } from '@oguard/model';
import type { DecidedFinding } from './decide.ts';

/** Each session asks in its own name, so the ids differ. Undefined unless it is a question about the change to some files. */
const matterOf = ({ rule_id, file, line, message, covers }: Violation): string | undefined =>
  covers?.content && [rule_id, file, line, message, covers.content].join('\0');

/** A rejection outweighs the same question asked again. Otherwise this session's question, or its answer, is the one that counts. */
export function withCarried(decided: DecidedFinding[], carried: Violation[]): Violation[] {
  const isApproved = ({ rule_id, file, line, covers }: Violation): boolean =>
    covers?.content !== undefined &&
    decided.some(
      ({ approved, finding, content }) =>
        approved?.rule_id === rule_id && approved.file === file && finding.line === line && content === covers.content,
    );
  const all = [
    ...decided.flatMap(({ violation }) => violation ?? []),
    ...carried.filter((each) => each.rejected || !isApproved(each)),
  ];
  if (carried.length === 0) return all;
  const standing = new Map<string, Violation>();
  for (const violation of all) {
    const matter = matterOf(violation);
    const first = matter && standing.get(matter);
    if (matter && (!first || weightOf(violation) > weightOf(first))) standing.set(matter, violation);
  }
  return all.filter((violation) => {
    const matter = matterOf(violation);
    return !matter || standing.get(matter) === violation;
  });
}

const weightOf = ({ rejected, severity }: Violation): number => (severity === 'block' ? 2 : 0) + (rejected ? 1 : 0);
