// The tests that were seen to use something which has changed, wherever they are.
import { UNSTEADY } from '@oguard/git';
import { pathsOf, type Analysis, type ObservedCauses } from '@oguard/impact';
import type { InputKind, ObservedCause, Stamps } from '@oguard/model';
import type { Store } from '@oguard/store';
import { isInside, parseInput, unique } from '@oguard/util';
import type { ChangeSet } from '../input.ts';
import type { InputStamps } from '../keys/stamps.ts';

const VERBS: Partial<Record<InputKind, string>> = { load: 'loaded', read: 'read', list: 'listed', probe: 'looked for' };

export function findObservedCauses(
  store: Store,
  { baseline, subject }: ChangeSet,
  analysis: Analysis,
  now: InputStamps,
): { projects: string[]; causeOf: ObservedCauses } {
  const changed = new Map(analysis.changes.flatMap((change) => pathsOf(change).map((path) => [path, change.path] as const)));
  const comeOrGone = analysis.changes.filter(({ status, role }) => status !== 'modified' && role !== 'guard');

  /** The changed files by which an input differs from the baseline's. */
  const changesTo = (input: string): string[] => {
    const { kind, path } = parseInput(input);
    if (kind === 'load' || kind === 'read') return changed.has(path) ? [changed.get(path)!] : [];
    const inside = comeOrGone.filter((change) => pathsOf(change).some((each) => isInside(each, path)));
    return inside.length > 0 && now.of(input, baseline.tree) !== now.of(input, subject.id) ? inside.map((each) => each.path) : [];
  };
  /** A folder's names follow from tracked files too, and those change with every commit. */
  const changedOutsideGit = (input: string, stamp: string): boolean =>
    !/^(list|history) /.test(input) && stamp !== UNSTEADY && !now.isTracked(input) && now.of(input, subject.id) !== stamp;

  const causeIn = (stamps: Stamps): ObservedCause | undefined => {
    const inputs = Object.keys(stamps).filter((input) => VERBS[parseInput(input).kind]);
    const first =
      inputs.find((input) => changesTo(input).length > 0) ?? inputs.find((input) => changedOutsideGit(input, stamps[input]!));
    if (first === undefined) return undefined;
    const { kind, path } = parseInput(first);
    return { reason: `its last run ${VERBS[kind]} ${path}, which has changed`, covers: unique(inputs.flatMap(changesTo)) };
  };

  const observed = new Set(store.records.observedCommands());
  const causes = new Map<string, ObservedCause>();
  const projects = new Set<string>();
  for (const { id, project } of analysis.model.projects.flatMap(({ commands }) => commands))
    for (const { files, stamps } of observed.has(id) ? store.records.inputGroups(id) : []) {
      const cause = causeIn(stamps);
      if (!cause) continue;
      projects.add(project);
      for (const name of files.map((file) => `${id}\0${file}`))
        causes.set(name, { ...cause, covers: unique([...cause.covers, ...(causes.get(name)?.covers ?? [])]) });
    }
  return { projects: [...projects], causeOf: (command, file = '') => causes.get(`${command}\0${file}`) };
}
