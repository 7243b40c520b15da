// What keeps a document from being compared, where this change brought it about.
import { groupBy } from '@oguard/util';
import type { Findings } from './findings.ts';
import { reachOf } from './reading/reach.ts';
import type { Unresolved } from './reading/references.ts';
import type { Source } from './reading/source.ts';

export function reportFault(findings: Findings, source: Source): void {
  const { offset, message } = source.parsed.fault!;
  const line = source.lineAt(offset);
  findings.obstacle(source.path, {
    reason: `${source.path}:${line} cannot be compared: ${message}`,
    nextAction: `Mend ${source.path} at line ${line}.`,
    file: source.path,
    line,
  });
}

/** A remote or dangling reference that the baseline has too is no fault of this change. */
export function reportReferences(findings: Findings, old: Source | undefined, now: Source): void {
  const { sources, unresolved } = reachOf(now);
  const earlier = old && reachOf(old);
  const forgiven = [...(earlier?.sources ?? [])]
    .filter(({ root, parsed }) => root.exists && parsed.fault)
    .map(({ path }) => path);
  for (const source of sources)
    if (
      source.parsed.fault &&
      now.state.files.changed.has(source.path) &&
      !(source.root.exists && forgiven.includes(source.path))
    )
      reportFault(findings, source);

  const keyOf = ({ problem, target }: Unresolved): string => `${problem} ${target}`;
  const inherited = groupBy(earlier?.unresolved ?? [], keyOf);
  for (const [key, group] of groupBy(unresolved, keyOf)) {
    const known = inherited.get(key) ?? [];
    if (group.length <= known.length) continue;
    const pointers = new Set(known.map(({ at }) => at.pointer));
    for (const one of group) if (!pointers.has(one.at.pointer)) reportUnresolved(findings, one);
  }
}

export function reportUnresolved(findings: Findings, { problem, at, source }: Unresolved): void {
  if (problem === 'unreadable') reportFault(findings, source!);
  else if (problem === 'dangling')
    findings.unknown(at, `the reference ${at.text} leads nowhere`, 'Restore what it points at, or correct the reference.');
  else
    findings.unknown(
      at,
      `the remote reference ${at.text} is never fetched`,
      'Keep a copy of that schema in the repository and refer to it, or have a person review the change.',
    );
}
