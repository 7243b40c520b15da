// The places where a file in another language can be edited for an experiment.
import { fieldOf, hasErrors, lineOf, parseSource, partsOf, type Item, type SyntaxNode } from '@oguard/common';
import type { CrutchEdit, CrutchKind, EmptyingWay } from '@oguard/model';
import { languageOfFile } from './table.ts';

export interface Lines {
  line: number;
  lastLine: number;
}

export interface FunctionToEmpty extends Lines {
  name: string;
  exits: Record<EmptyingWay, { statement: string; offset: number; text: string }>;
  /** It returns a value, and no second one is known. Its `other` exit is then the same as `nothing`. */
  lacksOther: boolean;
}

const linesOf = ({ node, marks }: Item): Lines => ({
  line: Math.min(lineOf(node), ...marks.map(lineOf)),
  lastLine: node.range().end.line + 1,
});

/** Each item of a file with those around it. Nothing if the file does not parse. */
function itemsIn(path: string, text: string): { item: Item; within: Item[] }[] {
  const root = parseSource(path, text);
  const visit = (item: Item, within: Item[]): { item: Item; within: Item[] }[] => [
    { item, within },
    ...(item.members ?? []).flatMap((member) => visit(member, [...within, item])),
  ];
  return hasErrors(root)
    ? []
    : languageOfFile(path)!
        .syntax.itemsOf(root)
        .flatMap((item) => visit(item, []));
}

/** The parts of a source file that only a test build has. */
export function inlineTestLines(path: string, text: string): Lines[] {
  const inline = languageOfFile(path)?.tests.inline;
  return inline ? itemsIn(path, text).flatMap(({ item }) => (inline.isForTests(item) ? linesOf(item) : [])) : [];
}

export function functionsToEmpty(path: string, text: string): FunctionToEmpty[] {
  const { edits, tests } = languageOfFile(path)!;
  return itemsIn(path, text).flatMap(({ item, within }) => {
    const body = item.isFunction ? fieldOf(item.node, 'body') : undefined;
    if (!body || (tests.inline && [...within, item].some(tests.inline.isForTests))) return [];
    const { nothing, other, throw: thrown } = edits.exitsOf(item.node);
    const exit = (statement: string): FunctionToEmpty['exits']['throw'] => ({ statement, ...edits.insertion(body, statement) });
    const exits = { nothing: exit(nothing), other: exit(other ?? nothing), throw: exit(thrown) };
    return { ...linesOf(item), name: item.name, exits, lacksOther: other === undefined };
  });
}

/** A sleep counts only as a step of the test itself. Deeper down, it polls, or stands for slow work. */
export function crutchesInOther(path: string, text: string): CrutchEdit[] {
  const { edits, syntax } = languageOfFile(path)!;
  const among = (nodes: SyntaxNode[], kind: CrutchKind): CrutchEdit[] =>
    nodes.flatMap((node) => {
      const { start, end } = node.range();
      const rule = edits[kind];
      return rule?.pattern.test(node.text()) ? { kind, start: start.index, end: end.index, replacement: rule.replacement } : [];
    });
  return itemsIn(path, text).flatMap(({ item, within }) => [
    ...among(item.marks, 'retry'),
    ...among(syntax.isTest(item, within) ? partsOf(fieldOf(item.node, 'body')) : [], 'sleep'),
  ]);
}
