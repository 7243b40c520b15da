import type { BoundaryReport } from '@oguard/model';
import { isFragment, isTouched, successorOf, survey, type Document } from './discover.ts';
import type { Files } from './files.ts';
import { Findings, type Use } from './findings.ts';
import { isEvent, kindOf, libraryOf, type Kind } from './kinds.ts';
import { reportLongIntegers } from './long-integers.ts';
import { reportFault, reportReferences } from './obstacles.ts';
import { compareApis } from './openapi/operations.ts';
import { isObject } from './reading/json.ts';
import { idOf } from './reading/references.ts';
import { Sameness } from './reading/sameness.ts';
import { State, type Node, type Source } from './reading/source.ts';
import { reproducer } from './reproduce.ts';
import { removed } from './sentence.ts';
import { declaresSchema, isPublic } from './sniff.ts';
import { Judge } from './values/judge.ts';
import { TooComplex } from './values/shape.ts';

const useOf = (source: Source): Use => ({ name: source.path, role: isEvent(source) ? 'event' : 'document' });

export function compareDocuments(files: Files): BoundaryReport {
  try {
    return compareAll(files);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const file = files.schemas('after').find((path) => files.changed.has(path));
    const reason = 'A schema is nested too deeply to be compared';
    return { changes: [], unknowns: [{ reason, nextAction: 'Have a person review the change to the schemas.', file, line: 1 }] };
  }
}

function compareAll(files: Files): BoundaryReport {
  const findings = new Findings();
  const after = new State('after', files);
  const before = new State('before', files, after);
  const [olds, news] = [before, after].map((state) => survey(state, (path) => files.changed.has(path)));
  const moves = new Map(files.changes.flatMap(({ from, path }) => (from === undefined ? [] : [[from, path] as const])));
  const continued = new Set([...olds!.keys()].map((path) => moves.get(path) ?? path));
  const added = new Set([...news!.values()].filter(({ source }) => !continued.has(source.path) && isTouched(source)));

  for (const [path, old] of olds!) {
    if (isFragment(old)) continue;
    const kept = after.source(moves.get(path) ?? path);
    const successor = kept && isPublic(kept.path) ? undefined : successorOf(old, [...added]);
    if (successor) added.delete(successor);
    const now = successor?.source ?? (kept && isPublic(kept.path) ? kept : undefined);
    findings.reproduce = reproducer(old.source, now);
    if (!now) reportDeleted(findings, old);
    else if (isTouched(old.source) || isTouched(now)) guarded(findings, now, () => compare(findings, old, now));
  }
  for (const document of added) if (!isFragment(document)) reportAdded(findings, document, before.source(document.source.path));
  for (const path of files.schemas('after')) {
    const source = files.changed.has(path) && isPublic(path) ? after.source(path)! : undefined;
    if (source && !source.root.exists && claimsToBeSchema(source)) reportFault(findings, source);
  }
  return findings.report();
}

/** A manifest or a template may hold a whole document as an indented string. */
const claimsToBeSchema = ({ text }: Source): boolean =>
  declaresSchema(/^\s*\{/.test(text) ? text : text.replace(/^[ \t].*/gm, ''));

function guarded(findings: Findings, source: Source, work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
    findings.unknown(source.root, 'it is too large or too intricate to compare');
  }
}

function reportDeleted(findings: Findings, { source, users }: Document): void {
  // Its users are compared themselves, and show whether it was inlined or lost. Only an address suggests others.
  const isAddressed = /^https?:/.test(idOf(source.root) ?? '');
  const isInlined = users.some(
    (user) => !user.source.state.files.changes.some(({ path, status }) => status === 'deleted' && path === user.source.path),
  );
  if (isInlined && !isAddressed) return;
  const effect = isInlined ? 'suspected' : 'breaking';
  findings.add({ effect, at: source.root, was: 'a document', is: 'absent', sentence: removed('the document') }, useOf(source));
}

function reportAdded(findings: Findings, { source, users }: Document, earlier: Source | undefined): void {
  reportReferences(findings, earlier, source);
  const at = source.root;
  if (earlier && !earlier.root.exists) {
    const sentence = 'the baseline does not parse, so nothing shows that its consumers are still served';
    findings.add({ effect: 'suspected', at, was: 'unreadable', is: 'a document', sentence }, useOf(source));
  } else if (users.length === 0)
    findings.add(
      { effect: 'compatible', at, was: 'absent', is: 'a document', sentence: 'the document was added' },
      useOf(source),
    );
}

function compare(findings: Findings, old: Document, now: Source): void {
  if (!now.root.exists) return reportFault(findings, now);
  const canBeSchema = isObject(now.root.value) || typeof now.root.value === 'boolean';
  const kind: Kind | undefined = kindOf(now) ?? (old.kind === 'json-schema' && canBeSchema ? 'json-schema' : undefined);
  if (!kind || (kind === 'json-schema') !== (old.kind === 'json-schema'))
    return findings.unknown(
      now.root,
      'it is no longer the kind of document that it was',
      'Restore the document, or delete the file.',
    );
  reportReferences(findings, old.source, now);
  if (kind === 'unsupported' || old.kind === 'unsupported') return reportUnsupported(findings, old.source, now, kind);

  const judge = new Judge(findings, old.kind, kind);
  const use = useOf(old.source);
  reportLongIntegers(findings, old.source, now, use);
  // A schema that an API refers to is known to travel in the directions of those uses, and only may travel in others.
  const doubtful = use.role !== 'event' && old.users.some((user) => user.kind !== 'json-schema');
  if (kind === 'json-schema') judge.compare(old.source.root, now.root, { ...use, name: now.path, doubtful });
  else compareApis(judge, old.source.root, now.root);

  if (kind === 'json-schema') compareOverrides(judge, old.source, now, use);

  const library = old.users.length === 0 ? libraryOf(old.source, old.kind) : undefined;
  if (library) compareLibrary(judge, library, now, kind === 'json-schema' ? use : { ...use, role: 'event', doubtful: true });
}

/** A definition with a dynamic anchor may be in use though no reference names it. */
function compareOverrides(judge: Judge, old: Source, now: Source, use: Use): void {
  const [olds, news] = [old, now].map(({ root }) => root.at('$defs').children.filter((one) => one.has('$dynamicAnchor')));
  for (const override of news!) {
    const twin = olds!.find((one) => one.get('$dynamicAnchor') === override.get('$dynamicAnchor'));
    if (twin) judge.compare(twin, override, { ...use, part: `definition ${override.key}`, doubtful: true });
  }
}

function compareLibrary(judge: Judge, lists: Node[], { root }: Source, use: Use): void {
  const current = [root.at('$defs'), root.at('definitions'), root.at('components').at('schemas')].filter(({ exists }) => exists);
  for (const old of lists.flatMap(({ children }) => children)) {
    const name = old.key!;
    const now = (current.find((list) => list.has(name)) ?? current[0] ?? root.at(old.steps[0]!)).at(name);
    if (now.exists) judge.compare(old, now, { ...use, part: `definition ${name}` });
    else judge.findings.note('breaking', old, now, removed(`the definition \`${name}\``), use);
  }
}

function reportUnsupported(findings: Findings, old: Source, now: Source, kind: Kind): void {
  if (new Sameness(true).holds(old.root, now.root)) return;
  const { root } = kind === 'unsupported' ? now : old;
  const key = root.has('swagger') ? 'swagger' : 'openapi';
  const format = `${key === 'swagger' ? 'Swagger' : 'OpenAPI'} ${String(root.get(key))}`;
  findings.unknown(
    now.root.at(now.root.has('swagger') ? 'swagger' : 'openapi'),
    `${format} is not understood, so this change cannot be judged`,
  );
}
