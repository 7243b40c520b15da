// A conditional or mapped type, or a default, shows what it does only once it is given arguments.
import type ts from 'typescript';
import { computationOf, constraintOf, partsOf, typeParametersOf } from '../relate/kinds.ts';
import { routeTo } from '../relate/roots.ts';
import type { Context, Difference, Draft, Flow, Route } from '../relate/task.ts';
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
];

export interface Probe {
  /** The differences that it may explain. */
  doubts: Difference[];
  flows: Flow[];
  /** Leads to a value of the instantiated type. */
  route: (flow: Flow) => Route;
  /** A consumer whose last statement is an alias of it. */
  text: string;
}

export function probesFor(subject: Subject, { differences, roots }: EntryDifferences): Probe[] {
  const { checker } = subject;
  return roots.flatMap((root) => {
    const doubts = differences.filter((each) => each.computed && each.from === root.name);
    if (doubts.length === 0) return [];
    const declared = root.isType ? checker.getDeclaredTypeOfSymbol(root.before) : undefined;
    const signature = declared ? undefined : checker.getTypeOfSymbol(root.before).getCallSignatures()[0];
    const parameters = signature?.typeParameters ?? typeParametersOf(root.before, checker);
    if (parameters.length === 0) return [];
    const tested = testedIn(declared ?? signature!.getReturnType(), checker);
    const limit = constraintOf(parameters[0]!, checker);
    const firsts: Draft[] = [
      ...[...tested, ...(limit ? partsOf(limit) : [])].slice(0, 6).map(
        (type): Draft =>
          (writer) =>
            writer.typeOfValue(writer.exactly(type)),
      ),
      ...SAMPLES.map((sample) => () => sample),
    ];
    const required = parameters.findLastIndex((parameter) => !parameter.getDefault()) + 1;
    const prefix = declared ? '' : 'typeof ';
    const withArguments =
      (first: Draft, rest: string): Draft =>
      (writer) =>
        `${prefix}${writer.exported(root.name)}<${[first(writer), ...parameters.slice(1, required).map(() => rest)].join(', ')}>`;
    const bare: Draft = (writer) => writer.exportedType(root.name);
    const types = [
      ...(declared ? [bare] : []),
      ...(required > 1 ? ['any', '"a"'] : ['any']).flatMap((rest) => firsts.map((first) => withArguments(first, rest))),
    ];
    const probes = types.map((type): Probe => {
      const writer = new Writer(subject, 'plain');
      return {
        doubts,
        flows: declared ? root.flows : ['out'],
        route: (flow) => routeTo(flow, type),
        text: writer.finish(`type Probe = ${type(writer)};`),
      };
    });
    if (!signature) return probes;
    // A call with no type arguments shows a function's defaults.
    const call: Draft = (writer) => writer.call(writer.exported(root.name), signature, 'call', { typeArguments: '' });
    const writer = new Writer(subject, 'plain');
    const text = writer.finish(`const probed = ${call(writer)};\ntype Probe = typeof probed;`);
    return [{ doubts, flows: ['out'], route: () => (each, fill) => fill(call(each)), text }, ...probes];
  });
}

/** What a conditional type tests for, down its chain of alternatives. */
function testedIn(type: ts.Type, checker: ts.TypeChecker, depth = 0): ts.Type[] {
  const computation = depth < 6 ? computationOf(type, checker) : undefined;
  if (!computation?.form.startsWith('conditional')) return [];
  return [...partsOf(computation.operands[1]!), ...computation.results.flatMap((result) => testedIn(result, checker, depth + 1))];
}

/** Adds what a probe shows to the drafts of the differences that it may explain. */
export function applyProbe(context: Context, probe: Probe, before: ts.SourceFile, now: ts.SourceFile): void {
  const typeIn = (file: ts.SourceFile, checker: ts.TypeChecker): ts.Type =>
    checker.getTypeFromTypeNode((file.statements.at(-1) as ts.TypeAliasDeclaration).type);
  const [{ site, from }] = probe.doubts as [Difference];
  const walk = new Walk(context);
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
