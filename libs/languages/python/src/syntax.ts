import {
  fieldOf,
  kindOf,
  lineOf,
  nameOf,
  ofKinds,
  partsOf,
  worstOf,
  type Syntax,
  type Item,
  type SyntaxNode,
} from '@oguard/common';
import type { Hindrance } from '@oguard/model';

const SKIPS = /^(pytest\.(skip|xfail)|\w+\.skipTest|(unittest\.)?SkipTest)\(/;

function itemsOf(block: SyntaxNode | undefined): Item[] {
  return partsOf(block).map((statement): Item => {
    const node = fieldOf(statement, 'definition') ?? statement;
    const assigned = kindOf(partsOf(node)[0]) === 'assignment' ? fieldOf(partsOf(node)[0], 'left')?.text() : undefined;
    const name = kindOf(node).endsWith('_definition') ? nameOf(node) : (assigned ?? '');
    return {
      node,
      name,
      marks: partsOf(statement).filter((part) => kindOf(part) === 'decorator'),
      members: kindOf(node) === 'class_definition' ? itemsOf(fieldOf(node, 'body')) : undefined,
      isFunction: kindOf(node) === 'function_definition',
      isPublic: !name.startsWith('_'),
    };
  });
}

function hindranceIn(mark: SyntaxNode): Hindrance | undefined {
  const [text, line] = [mark.text(), lineOf(mark)];
  // A mark inside a table is about one case.
  if (/parametrize\(/.test(text))
    return /\bmark\.(skip|xfail)/.test(text) ? { always: false, how: 'skipped for some cases', line } : undefined;
  if (/\b(skip\b|skipif\(\s*True\b|skipIf\(\s*True\b|skipUnless\(\s*False\b)|^__test__\s*=\s*False/.test(text))
    return { always: true, how: 'skipped', line };
  if (/\b(expectedFailure|xfail(?!\(\s*(?!reason|strict|raises|run|True|\))))/.test(text))
    return { always: true, how: 'expected to fail', line };
  return /\b(skipif|skipIf|skipUnless|xfail)\(/.test(text) ? { always: false, how: 'skipped', line } : undefined;
}

function skipsIn(statement: SyntaxNode): (Hindrance | undefined)[] {
  return ofKinds(statement, 'call')
    .filter((call) => SKIPS.test(call.text()))
    .map((call) => ({ always: call.parent()!.id() === statement.id(), how: 'skipped', line: lineOf(call) }));
}

export const pythonSyntax: Syntax = {
  comments: ['comment'],
  pragma: /^#!|coding[:=]|\b(type|pyright|mypy):/,
  identifiers: ['identifier'],
  literals: ['string_content', 'integer', 'float', 'true', 'false', 'none'],
  itemsOf,
  isTest: ({ name, isFunction, marks }, within) =>
    isFunction &&
    name.startsWith('test') &&
    !marks.some((mark) => /\bfixture\b/.test(mark.text().split('(')[0]!)) &&
    within.every(
      (outer) =>
        outer.name.startsWith('Test') || fieldOf(outer.node, 'superclasses') !== undefined || /Test|Mixin/.test(outer.name),
    ),
  hindranceOf(item, members) {
    const statements = item?.isFunction
      ? partsOf(fieldOf(item.node, 'body'))
      : members.filter(({ name }) => name === '').map(({ node }) => node);
    const marks = members.filter(({ name }) => name === 'pytestmark' || name === '__test__').map(({ node }) => node);
    return worstOf([...[...(item?.marks ?? []), ...marks].map(hindranceIn), ...statements.flatMap(skipsIn)]);
  },
  casesOf: ({ marks }) =>
    marks
      .filter((mark) => /^@[\w.]*parametrize\(/.test(mark.text()))
      .map((mark) => partsOf(fieldOf(partsOf(mark)[0], 'arguments'))[1])
      .reduce<number | undefined>(
        (cases, table) =>
          cases !== undefined &&
          /^(list|tuple)$/.test(kindOf(table)) &&
          !partsOf(table).some((row) => kindOf(row) === 'list_splat')
            ? cases * partsOf(table).length
            : undefined,
        1,
      ),
  calls: ['assert_statement', 'call'],
  callOf: (node) =>
    kindOf(node) === 'call'
      ? { name: fieldOf(node, 'function')!.text().split('.').at(-1)!, given: partsOf(fieldOf(node, 'arguments')) }
      : { name: 'assert', given: partsOf(node).slice(0, 1) },
  expectsFailure: /^@raises\b/,
  swallows(statement, part) {
    if (kindOf(statement) === 'with_statement')
      return /^with [\w.]*suppress\([^)]*\b(AssertionError|(Base)?Exception)\b/.test(statement.text());
    const catches = (clause: SyntaxNode): boolean =>
      /^except\s*(:|[^:]*\b(AssertionError|(Base)?Exception)\b)/.test(clause.text()) &&
      !/\b(raise|fail|assert)\b/.test(clause.text());
    return kindOf(statement) === 'try_statement' && kindOf(part) === 'block' && partsOf(statement).some(catches);
  },
  redefines: true,
  fileNamesClass: false,
};
