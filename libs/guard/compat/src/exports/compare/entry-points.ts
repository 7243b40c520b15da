// Which entry points of a package came and went, and which are there on both sides to be looked into.
import { posix } from 'node:path';
import { NEVER_TRACED, type Obstacle } from '@oguard/model';
import { digest, isCode, isInside, isTestSide, isTypeScript, listed } from '@oguard/util';
import { consumerHeader, type Side } from '../compiler/side.ts';
import type { EntryPoint } from '../entries/entries.ts';
import { isBuildConfig } from '../entries/trace.ts';
import type { Finding } from './findings.ts';
import { lineOf } from './manifests.ts';
import type { View } from './views.ts';

interface Outcome {
  findings: Finding[];
  unknowns: Obstacle[];
  /** The pairs of source files whose exports are to be compared. */
  views: View[];
}

const NOTHING: Outcome = { findings: [], unknowns: [], views: [] };

const modulesOf = (side: Side): Map<string, EntryPoint> =>
  new Map(side.package.entries.filter(({ kind }) => kind !== 'bin').map((entry) => [entry.specifier, entry]));

export function compareEntries(before: Side, now: Side): Outcome {
  const [oldEntries, newEntries] = [modulesOf(before), modulesOf(now)];
  const added = [...newEntries.values()]
    .filter(({ specifier }) => !oldEntries.has(specifier))
    .map((entry) => findingOf(before, now, entry, 'added', 'it is a new entry point'));
  const outcomes = Array.from(oldEntries.values(), (old) => compareEntry(before, now, old, newEntries.get(old.specifier)));
  return {
    findings: [...added, ...outcomes.flatMap(({ findings }) => findings)],
    unknowns: outcomes.flatMap(({ unknowns }) => unknowns),
    views: outcomes.flatMap(({ views }) => views),
  };
}

function compareEntry(before: Side, now: Side, old: EntryPoint, entry: EntryPoint | undefined): Outcome {
  const removed = (detail: string): Outcome => ({
    ...NOTHING,
    findings: [findingOf(before, now, old, 'removed', detail, Object.keys(old.views)[0])],
  });
  if (!entry) return removed('the entry point is gone');
  const hasNoSource = old.untraced.length + entry.untraced.length > 0 && !Object.values(entry.views).some(Boolean);
  if (old.kind === 'asset' || !hasNoSource) return pairViews(before, now, old, entry);

  const wasTraced = old.sources.length > 0;
  if (!wasTraced) return hasOtherCode(before, now) ? { ...NOTHING, unknowns: [untraced(now, entry, true)] } : NOTHING;
  // With the same build, an entry point whose source is deleted is not built any more.
  const isDeleted = old.sources.every((source) => !now.workspace.files.paths.has(source)) && !hasOtherBuild(before, now);
  const isDangling = entry.untraced.every((target) => /(^|\/)src\//.test(target));
  if (isDeleted || isDangling) return removed('the source of the entry point is gone');
  return { ...NOTHING, unknowns: [untraced(now, entry, false)] };
}

/** Finds, for each way to load the old entry point, the source that the same consumer gets now. */
function pairViews(before: Side, now: Side, old: EntryPoint, entry: EntryPoint): Outcome {
  const outcome: Outcome = { findings: [], unknowns: [], views: [] };
  for (const [view, source] of Object.entries(old.views)) {
    const isStandard = view === 'import' || view === 'require';
    // A consumer whose custom condition is gone falls back to `import`.
    const target = view in entry.views || isStandard || view === 'runtime' ? entry.views[view] : entry.views.import;
    if (target === undefined && isStandard)
      outcome.findings.push(findingOf(before, now, old, 'removed', `it can no longer be loaded by ${view}`, view));
    if (target === undefined || old.kind === 'asset') continue;
    if (!source || !target) {
      if (hasOtherCode(before, now)) outcome.unknowns.push(untraced(now, source ? entry : old, !source));
      continue;
    }
    // JavaScript that has gained declarations is still compared with JavaScript.
    const script = isTypeScript(source) || old.views.import !== source ? undefined : entry.views.runtime;
    const pair = { specifier: old.specifier, view: script ? 'runtime' : view, before: source, now: script ?? target };
    if (!outcome.views.some((each) => each.before === pair.before && each.now === pair.now)) outcome.views.push(pair);
  }
  return outcome;
}

function findingOf(
  before: Side,
  now: Side,
  entry: EntryPoint,
  state: 'added' | 'removed',
  detail: string,
  view = 'import',
): Finding {
  const { specifier } = entry;
  const file = declaringFile(before, now, entry);
  // A pattern that came or went is one change, however many files it offers.
  const onOtherSide = [...modulesOf(state === 'added' ? before : now).values()];
  const name = entry.pattern && !onOtherSide.some(({ pattern }) => pattern === entry.pattern) ? entry.pattern : specifier;
  return {
    effect: state === 'added' ? 'compatible' : 'break',
    state,
    isGone: state === 'removed',
    detail,
    name,
    cause: name,
    file,
    line: lineOf(now, file, specifier.replace(now.package.name ?? '', '.'), specifier, 'exports'),
    specifier,
    from: '*',
    witnesses: () => [consumerHeader(view) + importOf(entry, view)],
  };
}

function importOf({ specifier, kind }: EntryPoint, view: string): string {
  const quoted = JSON.stringify(specifier);
  if (view === 'require') return `import api = require(${quoted});`;
  return kind === 'asset' ? `import ${quoted};` : `import * as api from ${quoted};`;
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

export const declaringFile = (before: Side, now: Side, { declaredIn }: EntryPoint): string =>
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

export const hasOtherBuild = (before: Side, now: Side): boolean =>
  hasChanged(before, now, (path) => isBuildConfig(path) || path === 'package.json');

const hasOtherCode = (before: Side, now: Side): boolean => hasChanged(before, now, (path) => isCode(path) && !isTestSide(path));
