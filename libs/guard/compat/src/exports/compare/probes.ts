// A conditional or mapped type, or a default, shows what it does only once it is given arguments.

import ts from 'typescript';
import { computationOf } from '../relate/computations.ts';
import { constraintOf, partsOf, typeParametersOf } from '../relate/kinds.ts';
import { routeTo } from '../relate/roots.ts';
import type { Context, Difference, Draft, Flow, GenericCall, Route } from '../relate/task.ts';
import { Walk } from '../relate/walk.ts';
import { Writer, type Subject } from '../witness/writer.ts';
import type { EntryDifferences } from './entry.ts';

const SAMPLES = [
  'string',
  'number',
  '{ a: string; b?: number; readonly c: { d: boolean[] } }',
  'string[]',
  '"a" | 1 | undefined',
  '() => string',
  'Promise<string>',
  'null',
  '[string, number]',
  '(a: string) => number',
];

const MOST_CALLS = 20;
const MOST_TASKS = 300;

export interface Probe {
  /** The differences that it may explain. */
  doubts: Difference[];
  flows: Flow[];
  /** Leads to a value of the instantiated type. */
  route: (flow: Flow) => Route;
  /** A consumer with an alias of it, named `Probe`. */
  text: string;
}

export function probesFor(subject: Subject, { differences, roots }: EntryDifferences): Probe[] {
  // Probes cost a program on each side, which is wasted on what has a plainer witness.
  const plain = new Set(
    differences
      .filter(({ effect, computed: isComputed, drafts }) => effect === 'break' && !isComputed && drafts.length > 0)
      .map(({ site }) => site.name),
  );
  const computed = differences.filter((each) => each.computed && !plain.has(each.site.name));
  const calls = [...new Set(computed.flatMap(({ generic }) => generic ?? []))].slice(0, MOST_CALLS);
  return [
    ...roots
      .filter(({ isType }) => isType)
      .flatMap((root) =>
        typeProbes(
          subject,
          root,
          computed.filter(({ from }) => from === root.name),
        ),
      ),
    ...calls.flatMap((call) =>
      callProbes(
        subject,
        call,
        computed.filter(({ generic }) => generic === call),
      ),
    ),
  ];
}

function typeProbes(subject: Subject, root: EntryDifferences['roots'][number], doubts: Difference[]): Probe[] {
  const { checker } = subject;
  const parameters = typeParametersOf(root.before, checker);
  if (doubts.length === 0 || parameters.length === 0) return [];
  const lists = argumentLists(parameters, checker.getDeclaredTypeOfSymbol(root.before), checker);
  const bare: Draft = (writer) => writer.exportedType(root.name);
  return [
    bare,
    ...lists.map(
      (list): Draft =>
        (writer) =>
          writer.exported(root.name) + list(writer),
    ),
  ].map((type) => {
    const writer = new Writer(subject, 'plain');
    return {
      doubts,
      flows: root.flows,
      route: (flow) => routeTo(flow, type),
      text: writer.finish(`type Probe = ${type(writer)};`),
    };
  });
}

function callProbes(subject: Subject, { signature, callee }: GenericCall, doubts: Difference[]): Probe[] {
  const probe = (route: Route): Probe => {
    const writer = new Writer(subject, 'plain');
    const text = writer.finish(route(writer, (value) => `const probed = ${value};\ntype Probe = typeof probed;`));
    return { doubts, flows: ['out'], route: () => route, text };
  };
  // A call with no type arguments shows a function's defaults. Given some and not called, it shows its inputs too.
  const called: Route = (writer, fill) =>
    callee(writer, (name) => fill(writer.call(name, signature, 'call', { typeArguments: '' })));
  const lists = argumentLists(signature.typeParameters!, signature.getReturnType(), subject.checker);
  return [
    called,
    ...lists.map(
      (list): Route =>
        (writer, fill) =>
          callee(writer, (name) => fill(`(${name}${list(writer)})`)),
    ),
  ].map(probe);
}

/** Type arguments to try: first those that the type itself tests for or is limited to. */
function argumentLists(parameters: readonly ts.TypeParameter[], type: ts.Type, checker: ts.TypeChecker): Draft[] {
  const limit = constraintOf(parameters[0]!, checker);
  const known = [...testedIn(type, checker), ...(limit ? partsOf(limit) : [])].slice(0, 6);
  const firsts: Draft[] = [
    ...known.map(
      (each): Draft =>
        (writer) =>
          writer.typeOfValue(writer.exactly(each)),
    ),
    ...SAMPLES.map((sample) => () => sample),
  ];
  const required = parameters.findLastIndex((parameter) => !parameter.getDefault()) + 1;
  return (required > 1 ? ['any', '"a"'] : ['any']).flatMap((rest) =>
    firsts.map(
      (first): Draft =>
        (writer) =>
          `<${[first(writer), ...parameters.slice(1, required).map(() => rest)].join(', ')}>`,
    ),
  );
}

/** What a conditional type tests for, down its chain of alternatives. */
function testedIn(type: ts.Type, checker: ts.TypeChecker, depth = 0): ts.Type[] {
  const computation = depth < 6 ? computationOf(type, checker) : undefined;
  if (!computation?.form.startsWith('conditional')) return [];
  return [...partsOf(computation.operands[1]!), ...computation.results.flatMap((result) => testedIn(result, checker, depth + 1))];
}

/** Adds what a probe shows to the drafts of the differences that it may explain. */
export function applyProbe(context: Context, probe: Probe, before: ts.SourceFile, now: ts.SourceFile): void {
  const typeIn = (file: ts.SourceFile, checker: ts.TypeChecker): ts.Type => checker.getTypeFromTypeNode(aliasIn(file)!.type);
  const [{ site, from }] = probe.doubts as [Difference];
  // A probe only looks for evidence, so it may give up early.
  const walk = new Walk({ ...context, left: { tasks: MOST_TASKS, instances: 0 }, knownFits: new Map() });
  for (const flow of probe.flows) {
    const types = { before: typeIn(before, context.before), now: typeIn(now, context.now) };
    // The instance is looked into at once: as a named type, it would be laid to its declaration again.
    const opened = [types.before.aliasSymbol ?? [], types.before.symbol ?? []]
      .flat()
      .filter(({ declarations }) => declarations?.some((node) => context.isOwn(node)));
    walk.visit({ ...types, flow, site, from, place: [], opened, depth: 1, route: probe.route(flow) });
  }
  const breaks = walk.run().filter(({ effect }) => effect === 'break');
  for (const doubt of probe.doubts.filter(({ drafts }) => breaks.length > 0 && drafts.length < 12)) {
    doubt.effect = 'break';
    doubt.drafts.push(...breaks.slice(0, 2).flatMap(({ drafts }) => drafts.slice(0, 1)));
  }
}

const aliasIn = (node: ts.Node): ts.TypeAliasDeclaration | undefined =>
  ts.isTypeAliasDeclaration(node) ? node : ts.forEachChild(node, aliasIn);
