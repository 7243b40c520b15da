// Compiles both sides of each entry point, and collects their differences.
import type { Obstacle } from '@oguard/model';
import { clip, isTypeScript, unique } from '@oguard/util';
import ts from 'typescript';
import type { Side } from '../compiler/side.ts';
import type { Difference } from '../relate/task.ts';
import { surfaceOf } from '../surface/exports.ts';
import { Outlines } from '../surface/outlines.ts';
import { Sameness } from '../surface/sameness.ts';
import { errorsIn } from '../witness/errors.ts';
import { ASSIGNED, STYLES, Writer, type Subject } from '../witness/writer.ts';
import { constructsIn, hasLostItsFile, placeOf, syntaxErrorIn, type Construct } from './constructs.ts';
import { compareSurfaces, contextFor, keptNames, type Shared } from './entry.ts';
import type { Finding } from './findings.ts';
import { applyProbe, probesFor, type Probe } from './probes.ts';

/** An entry point that both sides have, with the source that one kind of consumer sees on each. */
export interface View {
  specifier: string;
  view: string;
  before: string;
  now: string;
}

const MOST_PROBES = 400;

function sharedBy(side: Side, before: ts.Program, now: ts.Program): Shared {
  const isOwn = (node: ts.Node): boolean => {
    const file = node.getSourceFile();
    return side.workspace.own(file.fileName) !== undefined && !before.isSourceFileDefaultLibrary(file);
  };
  const [a, b] = [before.getTypeChecker(), now.getTypeChecker()];
  return {
    before: a,
    now: b,
    sameness: new Sameness(new Outlines(a, isOwn), new Outlines(b, isOwn)),
    isOwn,
    infersNull: side.infersNull,
  };
}

export function compareViews(before: Side, now: Side, views: View[]): { findings: Finding[]; unknowns: Obstacle[] } {
  if (views.length === 0) return { findings: [], unknowns: [] };
  const { workspace } = now;
  const oldProgram = before.compile(views.map((view) => workspace.absolute(view.before))).program;
  const newProgram = now.compile(views.map((view) => workspace.absolute(view.now))).program;
  const unknowns: Obstacle[] = [];
  const compared: { subject: Subject; view: View; differences: Difference[] }[] = [];
  const probes: Probe[] = [];
  let shared: Shared | undefined;

  for (const view of views) {
    const [oldFiles, newFiles] = [
      before.reach(oldProgram, workspace.absolute(view.before)),
      now.reach(newProgram, workspace.absolute(view.now)),
    ];
    const isSame = (file: ts.SourceFile, index: number): boolean =>
      file === newFiles[index] && before.importsOf(file).join() === now.importsOf(file).join();
    if (oldFiles.length === newFiles.length && oldFiles.every(isSame)) continue;
    const errorsOf = (side: Side, files: ts.SourceFile[]): Obstacle[] =>
      files.flatMap((file) => syntaxErrorIn(side, file, side === now ? 'now' : 'before') ?? []);
    const broken = [
      ...errorsOf(
        now,
        newFiles.filter((file) => !oldFiles.includes(file)),
      ),
      ...errorsOf(
        before,
        oldFiles.filter((file) => !newFiles.includes(file)),
      ),
    ];
    // A file that is misread alike on both sides makes no false difference.
    unknowns.push(
      ...broken,
      ...errorsOf(
        now,
        newFiles.filter((file) => oldFiles.includes(file)),
      ),
    );
    if (broken.length > 0) continue;

    shared ??= sharedBy(now, oldProgram, newProgram);
    const [old, surface] = [
      surfaceOf(shared.before, oldFiles[0]!, view.specifier),
      surfaceOf(shared.now, newFiles[0]!, view.specifier),
    ];
    const names = keptNames(old, surface);
    const subject: Subject = { specifier: view.specifier, view: view.view, checker: shared.before, surface: old, names };
    const result = compareSurfaces(
      contextFor(shared, names, surface),
      old,
      surface,
      !isTypeScript(view.before) || !isTypeScript(view.now),
    );
    const differences = withConstructs(
      result.differences,
      constructsIn(shared.before, oldFiles),
      constructsIn(shared.now, newFiles).filter((construct) => !hasLostItsFile(construct, shared!.before, oldFiles)),
      newFiles[0]!,
      oldFiles[0]!,
    );
    compared.push({ subject, view, differences });
    probes.push(...probesFor(subject, result));
  }
  runProbes(before, now, probes.slice(0, MOST_PROBES));
  return {
    findings: compared.flatMap(({ subject, view, differences }) =>
      differences.map((each) => findingOf(now, shared!, subject, view, each)),
    ),
    unknowns,
  };
}

/** Adds what changed among the constructs that are not understood, and stops trusting what they could explain. */
function withConstructs(
  differences: Difference[],
  before: Construct[],
  now: Construct[],
  file: ts.SourceFile,
  oldFile: ts.SourceFile,
): Difference[] {
  const lacks = (list: Construct[], { text }: Construct): boolean => !list.some((other) => other.text === text);
  const about = (construct: Construct, effect: Difference['effect'], detail: string, node: ts.Node): Difference => {
    const name = clip(construct.node.getText().replace(/\s+/g, ' '), 60);
    return {
      effect,
      detail,
      site: { name, node, open: false },
      from: '*',
      drafts: [],
      isUnresolved: construct.kind === 'wildcard',
    };
  };
  const gone = before.filter((construct) => lacks(now, construct));
  // Any edit to a file may change what it computes.
  const fresh = now.filter(
    (construct) =>
      construct.kind !== 'augmentation' && (lacks(before, construct) || (construct.kind === 'dynamic' && file !== oldFile)),
  );
  // `export *` never passes on a default export.
  const mayOffer = (construct: Construct, name: string): boolean =>
    lacks(before, construct) && (construct.kind !== 'wildcard' || name !== 'default');
  const why = {
    wildcard: 'the module cannot be found',
    dynamic: 'exports that are computed at run time are not understood',
    augmentation: '',
  };
  return [
    ...differences.filter(({ state, from }) => state !== 'removed' || !fresh.some((construct) => mayOffer(construct, from))),
    ...fresh.map((construct) => about(construct, 'unknown', why[construct.kind], construct.node)),
    ...gone.flatMap((construct) => {
      if (construct.kind === 'augmentation')
        return about(construct, 'doubt', 'this addition to a global or to another module changed or went', file);
      return fresh.length > 0 ? [] : about(construct, 'unknown', `it is gone, and ${why[construct.kind]}`, file);
    }),
  ];
}

function runProbes(before: Side, now: Side, probes: Probe[]): void {
  if (probes.length === 0) return;
  const texts = probes.map(({ text }) => text);
  const [old, current] = [before.compile([], texts), now.compile([], texts)];
  const context = contextFor(sharedBy(now, old.program, current.program), new Map());
  for (const [index, probe] of probes.entries()) {
    const files = [old.consumers[index]!, current.consumers[index]!] as const;
    if (errorsIn(old.program, files[0]).length + errorsIn(current.program, files[1]).length === 0)
      applyProbe(context, probe, ...files);
  }
}

function findingOf(
  now: Side,
  { sameness }: Shared,
  subject: Subject,
  view: View,
  { site, drafts, effect, detail, state, isGone, isUnresolved, from }: Difference,
): Finding {
  const isOwn = site.node && now.workspace.own(site.node.getSourceFile().fileName) !== undefined;
  const place = isOwn ? placeOf(now, site.node!, ts.isSourceFile(site.node!) ? 0 : undefined) : { file: view.now, line: 1 };
  const name = site.name.replace(ASSIGNED, view.specifier);
  const write = (style: (typeof STYLES)[number]): string[] =>
    drafts.map((draft) => {
      const writer = new Writer(subject, style);
      return writer.finish(draft(writer));
    });
  const fileOf = (symbol: ts.Symbol | undefined): string | undefined => symbol?.declarations?.[0]?.getSourceFile().fileName;
  const [before, current] = site.symbols ?? [];
  // Another entry point may offer the same declaration under a namespace.
  const prefix = before && !state ? subject.names.get(before)?.replace(/[^.]*$/, '') : undefined;
  const namespace = ts.findAncestor(before?.declarations?.[0]?.parent, ts.isModuleDeclaration)?.name.text;
  const inner = prefix && name.startsWith(prefix) ? `${namespace ? `${namespace}.` : ''}${name.slice(prefix.length)}` : name;
  const cause = `${inner}\0${fileOf(before) ?? place.file}`;
  const edited = before && current && effect !== 'unknown' ? sameness.culprit(before, current) : undefined;
  const culprit = edited && { key: `${edited.name}\0${fileOf(edited)}`, isElsewhere: edited !== before };
  const head = from === ASSIGNED ? '*' : (subject.surface.exports.get(from)?.path[0] ?? from.split('.')[0]!);
  return {
    effect,
    detail,
    state,
    isGone,
    isUnresolved,
    name,
    cause,
    culprit,
    ...place,
    specifier: view.specifier,
    from: head,
    witnesses: () => unique(STYLES.flatMap(write)),
  };
}
