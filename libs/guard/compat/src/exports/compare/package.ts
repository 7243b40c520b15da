import type { BoundaryChange, PackageReport } from '@oguard/model';
import { digest, groupBy, isTypeScript } from '@oguard/util';
import type { Side } from '../compiler/side.ts';
import type { EntryPoint } from '../entries/entries.ts';
import { compareEntries, declaringFile, hasOtherBuild } from './entry-points.ts';
import { judge, reproduction } from './findings.ts';
import { exposedUpgrades, formatChanges, lineOf } from './manifests.ts';
import { compareViews } from './views.ts';

/** Compares the public API of one package in two states of a repository. */
export function comparePackage(before: Side, now: Side): PackageReport {
  const isScript = (entry: EntryPoint): boolean =>
    entry.kind === 'module' &&
    Object.entries(entry.views).some(([view, source]) => view !== 'runtime' && source && !isTypeScript(source));
  const confidence = [...before.package.entries, ...now.package.entries].some(isScript) ? 'low' : 'high';
  const obstacle = now.package.obstacle ?? before.package.obstacle;
  if (obstacle) return { changes: [], unknowns: [obstacle], confidence };

  const entries = compareEntries(before, now);
  const inside = compareViews(before, now, entries.views);
  const { changes, unknowns } = judge(before, now, [
    ...entries.findings,
    ...inside.findings,
    ...formatChanges(before, now),
    ...exposedUpgrades(before, now, entries.views),
  ]);
  const distinct = [...groupBy([...entries.unknowns, ...inside.unknowns, ...unknowns], ({ reason }) => reason).values()];
  return { changes: [...compareBins(before, now), ...changes], unknowns: distinct.map(([first]) => first), confidence };
}

/** A command counts as long as the manifest names it, and the file that it was traced to has not gone. */
export const offersBin = (side: Side, command: string, traced: boolean): boolean =>
  side.package.entries.some(
    ({ kind, specifier, sources }) => kind === 'bin' && specifier === command && (!traced || sources.length > 0),
  );

function compareBins(before: Side, now: Side): BoundaryChange[] {
  const binsOf = (side: Side): EntryPoint[] => side.package.entries.filter(({ kind }) => kind === 'bin');
  const change = (entry: EntryPoint, effect: 'breaking' | 'compatible', detail: string): BoundaryChange => {
    const file = declaringFile(before, now, entry);
    const message = `The command ${entry.specifier} ${detail}.`;
    const identity = digest(before.package.name ?? before.folder, 'bin', entry.specifier, detail);
    return {
      kind: 'api',
      effect,
      name: entry.specifier,
      identity,
      file,
      line: lineOf(now, file, 'bin'),
      message,
      evidence: `npx ${entry.specifier}`,
    };
  };
  const removed = binsOf(before).flatMap((entry) => {
    const isNamed = offersBin(now, entry.specifier, false);
    if (isNamed && (entry.sources.length === 0 || offersBin(now, entry.specifier, true) || hasOtherBuild(before, now))) return [];
    const reproduce = reproduction(before, now, isNamed ? '--bin-file' : '--bin', entry.specifier);
    return [{ ...change(entry, 'breaking', isNamed ? 'has lost its file' : 'is gone'), reproduce }];
  });
  const added = binsOf(now).filter(({ specifier }) => !offersBin(before, specifier, false));
  return [...removed, ...added.map((entry) => change(entry, 'compatible', 'is new'))];
}
