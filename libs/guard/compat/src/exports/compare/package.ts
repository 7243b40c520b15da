import { posix } from 'node:path';
import { NEVER_TRACED, type BoundaryChange, type Obstacle, type PackageReport } from '@oguard/model';
import { digest, groupBy, isCode, isInside, isTestSide, isTypeScript, listed } from '@oguard/util';
import { consumerHeader, type Side } from '../compiler/side.ts';
import type { EntryPoint } from '../entries/entries.ts';
import { isBuildConfig } from '../entries/trace.ts';
import { judge, reproduction, type Finding } from './findings.ts';
import { exposedUpgrades, formatChanges, lineOf } from './manifests.ts';
import { compareViews, type View } from './views.ts';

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

const modulesOf = (side: Side): Map<string, EntryPoint> =>
  new Map(side.package.entries.filter(({ kind }) => kind !== 'bin').map((entry) => [entry.specifier, entry]));

const declaringFile = (before: Side, now: Side, { declaredIn }: EntryPoint): string =>
  declaredIn.endsWith('package.json') && before.folder !== now.folder ? posix.join(now.folder, 'package.json') : declaredIn;

function hasChanged(before: Side, now: Side, test: (path: string) => boolean): boolean {
  const versions = ({ workspace: { files }, folder }: Side): string =>
    digest(
      [...files.paths]
        .filter((path) => isInside(path, folder) && test(posix.relative(folder, path)))
        .map((path) => files.version(path)),
    );
  return versions(before) !== versions(now);
}

/** Which entry points came and went, and which are there on both sides to be looked into. */
function compareEntries(before: Side, now: Side): { findings: Finding[]; unknowns: Obstacle[]; views: View[] } {
  const [oldEntries, newEntries] = [modulesOf(before), modulesOf(now)];
  const result: ReturnType<typeof compareEntries> = { findings: [], unknowns: [], views: [] };
  const note = (entry: EntryPoint, state: 'added' | 'removed', detail: string, view = 'import'): void => {
    const { specifier } = entry;
    const file = declaringFile(before, now, entry);
    const line = lineOf(now, file, specifier.replace(now.package.name ?? '', '.'), specifier, 'exports');
    const quoted = JSON.stringify(specifier);
    const use =
      view === 'require'
        ? `import api = require(${quoted});`
        : entry.kind === 'asset'
          ? `import ${quoted};`
          : `import * as api from ${quoted};`;
    const effect = state === 'added' ? 'compatible' : 'break';
    // A pattern that came or went is one change, however many files it offers.
    const others = [...(state === 'added' ? oldEntries : newEntries).values()];
    const name = entry.pattern && !others.some(({ pattern }) => pattern === entry.pattern) ? entry.pattern : specifier;
    result.findings.push({
      effect,
      state,
      isGone: state === 'removed',
      detail,
      name,
      cause: name,
      file,
      line,
      specifier,
      from: '*',
      witnesses: () => [consumerHeader(view) + use],
    });
  };
  for (const entry of newEntries.values()) if (!oldEntries.has(entry.specifier)) note(entry, 'added', 'it is a new entry point');

  for (const [specifier, old] of oldEntries) {
    const entry = newEntries.get(specifier);
    const firstView = Object.keys(old.views)[0];
    if (!entry) note(old, 'removed', 'the entry point is gone', firstView);
    else if (
      old.kind !== 'asset' &&
      old.untraced.length + entry.untraced.length > 0 &&
      !Object.values(entry.views).some(Boolean)
    ) {
      // With the same build, an entry point whose source is deleted is not built any more.
      const isDeleted = old.sources.length > 0 && old.sources.every((source) => !now.workspace.files.paths.has(source));
      const isRebuilt = hasChanged(before, now, (path) => isBuildConfig(path) || path === 'package.json');
      const isDangling = old.sources.length > 0 && entry.untraced.every((target) => /(^|\/)src\//.test(target));
      if ((isDeleted && !isRebuilt) || isDangling) note(old, 'removed', 'the source of the entry point is gone', firstView);
      else if (old.sources.length > 0 || hasChanged(before, now, (path) => isCode(path) && !isTestSide(path)))
        result.unknowns.push(untraced(now, entry, old.sources.length === 0));
    } else {
      for (const [view, source] of Object.entries(old.views)) {
        const isStandard = view === 'import' || view === 'require';
        const target = view in entry.views || isStandard || view === 'runtime' ? entry.views[view] : entry.views.import;
        if (target === undefined && isStandard) note(old, 'removed', `it can no longer be loaded by ${view}`, view);
        else if (old.kind === 'asset' || target === undefined) continue;
        else if (source && target) {
          // JavaScript that has gained declarations is still compared with JavaScript.
          const script = isTypeScript(source) || old.views.import !== source ? undefined : entry.views.runtime;
          const pair = { specifier, view: script ? 'runtime' : view, before: source, now: script ?? target };
          if (!result.views.some((each) => each.specifier === specifier && each.before === source && each.now === pair.now))
            result.views.push(pair);
        } else if (hasChanged(before, now, (path) => isCode(path) && !isTestSide(path)))
          result.unknowns.push(untraced(now, source ? entry : old, !source));
      }
    }
  }
  return result;
}

function untraced(side: Side, { specifier, untraced: targets, declaredIn }: EntryPoint, always: boolean): Obstacle {
  return {
    ...(always ? { cause: NEVER_TRACED } : {}),
    reason: `The entry point ${specifier} was not compared: ${listed(targets)} cannot be traced to a tracked source file.`,
    nextAction: 'Name its source in a `source` export condition, or set `outDir` and `rootDir` in the tsconfig.',
    file: declaredIn,
    line: lineOf(side, declaredIn, ...targets),
  };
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
  const isRebuilt = (): boolean => hasChanged(before, now, (path) => isBuildConfig(path) || path === 'package.json');
  const removed = binsOf(before).flatMap((entry) => {
    const isNamed = offersBin(now, entry.specifier, false);
    if (isNamed && (entry.sources.length === 0 || offersBin(now, entry.specifier, true) || isRebuilt())) return [];
    const reproduce = reproduction(before, now, isNamed ? '--bin-file' : '--bin', entry.specifier);
    return [{ ...change(entry, 'breaking', isNamed ? 'has lost its file' : 'is gone'), reproduce }];
  });
  const added = binsOf(now).filter(({ specifier }) => !offersBin(before, specifier, false));
  return [...removed, ...added.map((entry) => change(entry, 'compatible', 'is new'))];
}
