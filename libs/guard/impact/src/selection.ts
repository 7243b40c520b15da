// Selects the tests that a change can affect, each with its reason.
import type { ChangedFile, Footprint, Mode, ObservedCause, SelectedTest, Skipped, Suite } from '@oguard/model';
import { baseName, counted, groupBy, isNamedAsTest, isToolConfig, listed, memoize, unique } from '@oguard/util';
import { pathsOf, type Analysis } from './analysis.ts';
import { findCauses, type Causes } from './causes.ts';
import { changeSeenFromOutside, withEveryFile } from './end-to-end.ts';
import { isNamedIn, type Reach } from './imports/reach.ts';
import { isRelative } from './imports/resolver.ts';
import { candidatesOf, seesUnit, type Candidate } from './test-reach.ts';

export interface TestSelection {
  selected: SelectedTest[];
  skipped: Skipped[];
  doubts: string[];
  /** The specifiers that those doubts say cannot be resolved. */
  unresolved: ReadonlySet<string>;
  /** Those that follow from the tree alone. */
  lasting: string[];
}

/** Further than any import. */
const FAR = 100;

/** Gives the cause, if a test was seen to use something that has changed. `file` is undefined for a suite that runs whole. */
export type ObservedCauses = (command: string, file: string | undefined) => ObservedCause | undefined;

/** Why one test may have to run. `reason` is the one to give, and is undefined if there is none. */
interface Reasons {
  candidate: Candidate;
  /** The changes that its imports meet, nearest first. */
  met: { change: ChangedFile; gone?: string; at: string; depth: number }[];
  direct: { reason: string; distance: number } | undefined;
  wide: string | undefined;
  asked: string | undefined;
  observed: ObservedCause | undefined;
  reason: string | undefined;
}

/** `required` holds the test files that the contract names, with the reason. */
export function selectTests(
  analysis: Analysis,
  suites: Suite[],
  mode: Mode,
  required: ReadonlyMap<string, string>,
  observedCause: ObservedCauses,
): TestSelection {
  const causes = findCauses(analysis, mode);
  const selected: SelectedTest[] = [];
  const passedOver: { suite: Suite; file: string | undefined; reason: string }[] = [];
  const doubts = suites.flatMap((suite) => suite.doubt ?? []);
  const unresolved = new Set<string>();
  const deferred: string[] = [];

  const weigh = (candidate: Candidate): Reasons => {
    const { suite, file, reach } = candidate;
    const met = [...causes.byFile]
      .flatMap(([path, list]) =>
        reach.files.has(path) ? list.map((cause) => ({ ...cause, at: path, depth: reach.files.get(path)! })) : [],
      )
      .toSorted((a, b) => a.depth - b.depth);
    const direct = met[0] && { reason: describeMeeting(candidate, met[0]), distance: met[0].depth };
    const wide = widerReason(candidate, analysis, causes, mode);
    const asked = required.get(file ?? suite.command.id);
    const observed = observedCause(suite.command.id, file);
    const doubt = mode === 'final' ? doubtAbout(candidate, analysis, causes) : undefined;
    return {
      candidate,
      met,
      direct,
      wide,
      asked,
      observed,
      reason: direct?.reason ?? wide ?? observed?.reason ?? asked ?? doubt,
    };
  };
  const changedAmong = memoize((files: string[]) => {
    const seen = new Set(files);
    return causes.effective.filter(({ path }) => seen.has(path));
  });

  const sought = { paths: [...causes.byFile.keys(), ...analysis.changes.flatMap(pathsOf)], notesForeign: mode === 'final' };
  for (const first of candidatesOf(analysis, suites, sought)) {
    const rough = weigh(first);
    const { candidate, met, direct, wide, asked, observed, reason } =
      rough.reason !== undefined && first.inFull ? weigh(first.inFull()) : rough;
    const { suite, file, project, reach } = candidate;
    if (reason === undefined) {
      const waits = reach.opaque !== undefined && isTouched(project, analysis, causes);
      if (waits) deferred.push(file ?? suite.command.id);
      passedOver.push({
        suite,
        file,
        reason: waits
          ? 'its imports reach no changed file; it can read other files, so final mode runs it'
          : whyNot(analysis, reach),
      });
      continue;
    }
    for (const { file: from, line, specifier } of reach.unresolved) {
      unresolved.add(specifier);
      doubts.push(`${from}:${line} imports '${specifier}', which cannot be resolved, so more tests were selected.`);
    }
    const blind = isBlind(candidate);
    const footprint = footprintOf(analysis, candidate);
    const seen = blind || wide ? changedAmong(footprint.files) : [];
    const covers = unique([
      ...met.map(({ change }) => change.path),
      ...(observed?.covers ?? []),
      ...seen.filter(({ role }) => blind || role !== 'source').map(({ path }) => path),
    ]);
    const byImports = !wide && !asked && !observed && reach.unresolved.length === 0 && !runsUnseen(analysis, reach, met);
    const throughBuild = byImports && met.some(({ change }) => reach.outputs.get(change.project) === true);
    const byImportsAlone = byImports && !throughBuild;
    const distance = asked ? -1 : (direct?.distance ?? FAR);
    const readsFiles = byImports && ownCodeIsOpaque(analysis, reach);
    selected.push({ suite, file, reason, distance, covers, footprint, byImportsAlone, throughBuild, readsFiles });
  }
  const waiting = `${counted(deferred.length, 'test file')} can read files that no import shows, and wait for final mode: ${listed(deferred)}.`;

  const groups = groupBy(passedOver, ({ suite, reason }) => `${suite.command.id} ${reason}`);
  const skipped = [...groups.values()].map((group): Skipped => {
    const { command } = group[0].suite;
    return {
      id: command.id,
      kind: 'test',
      project: command.project,
      files: group.flatMap(({ file }) => file ?? []),
      reason: group[0].reason,
    };
  });
  return {
    selected: nearestFirst(selected, analysis),
    skipped: [...skipped, ...undescribed(analysis, suites)],
    doubts: unique(doubts),
    unresolved,
    lasting: deferred.length > 0 ? [waiting] : [],
  };
}

export const everyTest = (analysis: Analysis, suites: Suite[]): SelectedTest[] =>
  Array.from(candidatesOf(analysis, suites), (candidate) => {
    const { suite, file } = candidate;
    const footprint = footprintOf(analysis, candidate);
    return { suite, file, reason: 'every test was asked for', distance: 0, covers: [], footprint, byImportsAlone: false };
  });

function footprintOf(analysis: Analysis, candidate: Candidate): Footprint {
  const footprint = analysis.footprint(candidate.project, candidate.reach, isBlind(candidate));
  return candidate.drives ? withEveryFile(analysis, footprint) : footprint;
}

const isBlind = ({ file, reach, drives }: Candidate): boolean =>
  file === undefined || drives !== undefined || reach.opaque !== undefined || reach.unresolved.length > 0;

/** Neither names nor a record show code that is run in another process, or read as text. */
function runsUnseen({ graph }: Analysis, reach: Reach, met: { change: ChangedFile }[]): boolean {
  return (
    met.some(({ change }) => !['modified', 'added'].includes(change.status) || reach.asText.has(change.path)) ||
    (reach.opaque !== undefined &&
      [...reach.files.keys()].some((path) => {
        const how = graph.modules.get(path)?.opaque;
        return !isToolConfig(path) && (how === 'a child process' || (how === 'a computed import' && graph.isTestSide(path)));
      }))
  );
}

const ownCodeIsOpaque = ({ graph }: Analysis, reach: Reach): boolean =>
  reach.opaque !== undefined &&
  [...reach.files.keys()].some((path) => graph.modules.get(path)?.opaque && graph.isTestSide(path) && !isToolConfig(path));

function describeMeeting(
  { suite, file, shared }: Candidate,
  met: { at: string; depth: number; gone?: string; change: { path: string } },
): string {
  const { at, depth, gone, change } = met;
  if (gone !== undefined)
    return `${at === file ? 'it' : at} imported ${gone}, which was ${gone === change.path ? 'deleted' : 'moved'}`;
  if (seesUnit(suite) && file !== undefined) return `${at} changed, and is built with it`;
  if (at === file) return 'the test file changed';
  if (shared.includes(at)) return `${at} changed, and its runner loads that for every test under this config`;
  if (file === undefined) return `${at} changed, and this command can only run whole`;
  return depth === 0 ? `its snapshot file ${at} changed` : `its imports reach ${at}${depth > 1 ? ` (${depth} steps)` : ''}`;
}

/** A root holds its projects, so any change in them touches it. */
const isTouched = (project: string, { graph }: Analysis, causes: Causes): boolean =>
  causes.touched.has(project) ||
  (graph.isRoot(project) && causes.effective.some((change) => graph.rootsAbove([change.project]).includes(project)));

/** A reason to run a test although its imports reach no change. */
function widerReason(
  { suite, file, project, reach, drives }: Candidate,
  analysis: Analysis,
  causes: Causes,
  mode: Mode,
): string | undefined {
  const whole =
    (suite.command.provided?.language ? causes.wholeForOthers : causes.whole).get(project) ??
    (file === undefined
      ? analysis.graph
          .heldBy(project)
          .map((name) => causes.whole.get(name))
          .find(Boolean)
      : undefined);
  if (whole) return whole;
  const outside = drives && changeSeenFromOutside(analysis);
  if (outside) return `${outside.path} changed, and ${drives}`;
  const [input] = analysis.inputsChanged(suite.command);
  if (input) return `${input} changed, and is an input of its ${suite.command.provided ? 'check' : 'Nx target'}`;
  const prose = analysis.changes.find(
    (change) => change.role === 'prose' && analysis.readsProse(project, reach, change.from ?? change.path),
  );
  if (prose) return `${prose.path} changed, and it may read that through the file system`;
  const named = reach.named.size > 0 && analysis.changes.flatMap(pathsOf).find((path) => isNamedIn(reach, path));
  if (named) return `${named} changed, and its code names that path`;
  const touched = isTouched(project, analysis, causes);
  const lost = reach.unresolved.find(({ specifier }) => touched || (!isRelative(specifier) && causes.effective.length > 0));
  if (lost) return `${lost.file}:${lost.line} imports '${lost.specifier}', which cannot be resolved and may lead to the change`;
  if (touched && file === undefined) return `${project} is affected, and this command can only run whole`;
  return touched && mode === 'final' && reach.opaque
    ? `${project} is affected, and it is opaque: ${reach.opaque.file} uses ${reach.opaque.how}`
    : undefined;
}

/**
 * Why a test's imports do not prove that the change cannot reach it. Final mode then asks for its result, which a passing run
 * gives at no cost for as long as all that it was seen to use stays the same.
 */
function doubtAbout({ suite, project, reach }: Candidate, analysis: Analysis, causes: Causes): string | undefined {
  if (suite.command.provided) return undefined;
  const prose = analysis.changes.find((change) => change.role === 'prose' && change.project === project);
  if (!isTouched(project, analysis, causes))
    return prose && suite.addsInputs && `${prose.path} changed, and ${suite.addsInputs} may read it`;
  const how =
    suite.addsInputs ??
    (suite.doubt && 'its unread configuration') ??
    (reach.foreign && `'${reach.foreign.specifier}', which ${reach.foreign.file} imports,`);
  return how && `${project} is affected, and ${how} may use files that no import shows`;
}

function whyNot(analysis: Analysis, reach: Reach): string {
  const cosmetic = analysis.changes.some((change) => change.cosmetic && reach.files.has(change.path));
  return cosmetic
    ? 'only comments or layout changed in what it imports; final mode runs it'
    : 'its imports reach no changed file';
}

function undescribed(analysis: Analysis, suites: Suite[]): Skipped[] {
  const described = new Set(suites.map((suite) => suite.command.id));
  return analysis.model.projects.flatMap((project) =>
    project.commands
      .filter((command) => command.kind === 'test' && !described.has(command.id))
      .map((command) => ({
        id: command.id,
        kind: command.kind,
        project: project.name,
        files: analysis.model.listed?.[command.id] ?? analysis.graph.filesOf(project.name).filter(isNamedAsTest),
        reason: 'the project is not affected',
      })),
  );
}

/** Behind a barrel file all tests are equally near, so names break the tie: the file's own, and the changed symbols'. */
function nearestFirst(tests: SelectedTest[], analysis: Analysis): SelectedTest[] {
  const stem = (path: string): string => baseName(path).split('.')[0]!.toLowerCase();
  const changes = analysis.changes.filter((change) => change.role === 'source');
  const names = unique(changes.flatMap((change) => change.symbols.flatMap((symbol) => symbol.split('.')))).filter(
    (name) => name.length > 3,
  );
  const files = names.length > 0 && tests.length > 2 ? tests.flatMap((test) => test.file ?? []) : [];
  const mentions = new Map(
    analysis.read(files).map((text, index) => [files[index], names.filter((name) => text.includes(name)).length / names.length]),
  );
  const score = ({ file = '', distance }: SelectedTest): number => {
    const named = changes.some(
      (change) =>
        stem(change.path) === stem(file) ||
        change.symbols.some((symbol) => stem(file).length > 3 && symbol.toLowerCase().includes(stem(file))),
    );
    const local = changes.some((change) => change.project === analysis.ownerOf(file));
    return distance <= 0 ? distance : distance + (named ? 0 : 2) + (local ? 0 : 1) + 2 * (1 - (mentions.get(file) ?? 0));
  };
  return tests.map((test) => ({ ...test, distance: score(test) })).toSorted((a, b) => a.distance - b.distance);
}
