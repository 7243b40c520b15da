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

const markName = (mark: SyntaxNode): string => nameOf(mark).split('.').at(-1)!;

function itemsOf(block: SyntaxNode | undefined): Item[] {
  return partsOf(block).flatMap((node): Item | Item[] => {
    const kind = kindOf(node);
    if (kind === 'enum_body_declarations') return itemsOf(node);
    const modifiers = partsOf(node).find((part) => kindOf(part) === 'modifiers');
    return {
      node,
      marks: partsOf(modifiers),
      name: nameOf(fieldOf(node, 'declarator') ?? node),
      members: /^(class|interface|enum|record)_declaration$/.test(kind) ? itemsOf(fieldOf(node, 'body')) : undefined,
      isFunction: kind === 'method_declaration',
      isPublic: !modifiers?.children().some((word) => word.text() === 'private'),
    };
  });
}

function hindranceIn(mark: SyntaxNode): Hindrance | undefined {
  const [name, line] = [markName(mark), lineOf(mark)];
  if (/^(Disabled|Ignore)$/.test(name) || (name === 'Test' && /enabled\s*=\s*false/.test(mark.text())))
    return { always: true, how: 'disabled', line };
  return /^(Disabled|Enabled)[A-Z]/.test(name) ? { always: false, how: 'disabled', line } : undefined;
}

const assumptionsIn = (method: SyntaxNode): Hindrance[] =>
  ofKinds(method, 'method_invocation')
    .filter((call) => /^assume[A-Z]/.test(nameOf(call)))
    .map((call) => ({
      always: /assume(True\(false|False\(true)\b/.test(call.text()),
      how: 'skipped by an assumption',
      line: lineOf(call),
    }));

export const javaSyntax: Syntax = {
  comments: ['line_comment', 'block_comment'],
  pragma: /\\u/,
  identifiers: ['identifier', 'type_identifier'],
  literals: [
    'string_fragment',
    'decimal_integer_literal',
    'decimal_floating_point_literal',
    'character_literal',
    'true',
    'false',
    'null_literal',
  ],
  itemsOf,
  isTest: ({ name, marks, isFunction }, within) =>
    isFunction &&
    (marks.some(
      (mark) =>
        /^(\w*Test|TestFactory|TestTemplate|Property|Theory)$/.test(markName(mark)) && !/^(Before|After)/.test(markName(mark)),
    ) ||
      (name.startsWith('test') && (fieldOf(within.at(-1)?.node, 'superclass')?.text() ?? '').endsWith('TestCase'))),
  hindranceOf: (item) =>
    worstOf([...(item?.marks ?? []).map(hindranceIn), ...(item?.isFunction ? assumptionsIn(item.node) : [])]),
  casesOf({ marks }) {
    if (marks.every((mark) => !/^(Parameterized|Repeated)Test$|^TestFactory$/.test(markName(mark)))) return 1;
    const rows = marks
      .filter((mark) => /^(Value|Csv)Source$/.test(markName(mark)))
      .flatMap((mark) => ofKinds(mark, 'element_value_array_initializer'));
    return rows.length === 1 ? partsOf(rows[0]).length : undefined;
  },
  calls: ['method_invocation', 'assert_statement'],
  callOf: (node) =>
    kindOf(node) === 'assert_statement'
      ? { name: 'assert', given: partsOf(node).slice(0, 1) }
      : { name: nameOf(node), given: partsOf(fieldOf(node, 'arguments')) },
  expectsFailure: /^@[\w.]*Test\([^)]*\bexpected/,
  swallows: (statement, part) =>
    kindOf(statement).startsWith('try_') &&
    kindOf(part) === 'block' &&
    partsOf(statement).some(
      (clause) =>
        /^catch\s*\([^)]*\b(AssertionError|Throwable|Error)\b/.test(clause.text()) &&
        !/\b(throw|fail|assert\w*)\b/.test(clause.text()),
    ),
  redefines: false,
  fileNamesClass: true,
};
