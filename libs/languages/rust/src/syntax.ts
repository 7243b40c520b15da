import { fieldOf, kindOf, lineOf, nameOf, partsOf, worstOf, type Syntax, type Item, type SyntaxNode } from '@oguard/common';
import type { Hindrance } from '@oguard/model';

const TEST = /^#\[\s*(\w+::)*(test|rstest|test_case|quickcheck|proptest|wasm_bindgen_test)\b/;

/** It exists in a test build alone. */
export const isForTests = ({ marks }: Item): boolean =>
  marks.some((mark) => TEST.test(mark.text()) || /^#\[cfg\((all\()?\s*test\b/.test(mark.text()));

function itemsOf(block: SyntaxNode | undefined, inTrait = false): Item[] {
  let marks: SyntaxNode[] = [];
  return partsOf(block).flatMap((node): Item | [] => {
    const kind = kindOf(node);
    if (kind === 'attribute_item') {
      marks.push(node);
      return [];
    }
    const [own, body] = [marks, fieldOf(node, 'body')];
    marks = [];
    return {
      node,
      marks: own,
      name: kind === 'impl_item' ? fieldOf(node, 'type')!.text().replace(/<.*/s, '') : nameOf(node),
      members: body && /^(mod|impl|trait)_item$/.test(kind) ? itemsOf(body, kind === 'trait_item') : undefined,
      isFunction: kind === 'function_item',
      isPublic: inTrait || /^pub\s/.test(node.text()),
    };
  });
}

function hindranceIn(mark: SyntaxNode): Hindrance | undefined {
  const [text, line] = [mark.text().replace(/\s/g, ''), lineOf(mark)];
  if (text.startsWith('#[ignore')) return { always: true, how: 'ignored', line };
  if (/^#!?\[cfg\((.*\bany\(\)|false|FALSE|not\(test\))/.test(text)) return { always: true, how: 'left out of the build', line };
  if (/^#\[cfg_attr\(.*,ignore/.test(text)) return { always: false, how: 'ignored', line };
  return /^#!?\[cfg\((?!test\))/.test(text) ? { always: false, how: 'left out of the build', line } : undefined;
}

export const rustSyntax: Syntax = {
  comments: ['line_comment', 'block_comment'],
  // Documentation holds tests.
  pragma: /^\/(\/[/!]|\*[*!])/,
  identifiers: ['identifier', 'field_identifier', 'type_identifier'],
  literals: ['string_content', 'integer_literal', 'float_literal', 'boolean_literal', 'char_literal'],
  itemsOf: (root) => itemsOf(root),
  // Taking away `mod tests;` takes away a file of tests, so it counts as one.
  isTest: (item) =>
    item.isFunction
      ? item.marks.some((mark) => TEST.test(mark.text()))
      : kindOf(item.node) === 'mod_item' && !item.members && isForTests(item),
  hindranceOf: (item, members) =>
    worstOf(
      [...(item?.marks ?? []), ...members.map(({ node }) => node).filter((node) => kindOf(node) === 'inner_attribute_item')].map(
        hindranceIn,
      ),
    ),
  casesOf: ({ marks }) => marks.filter((mark) => /^#\[(test_)?case\b/.test(mark.text())).length || 1,
  calls: ['macro_invocation', 'call_expression', 'try_expression'],
  callOf(node) {
    if (kindOf(node) === 'try_expression') return { name: 'unwrap', given: [node] };
    const callee = (fieldOf(node, 'macro') ?? fieldOf(node, 'function'))!.text();
    const name = /\b(\w+)(::<.*)?$/s.exec(callee)?.[1] ?? '';
    return /\.\s*(unwrap|expect)(_err)?$/.test(callee)
      ? { name: 'unwrap', given: [node] }
      : { name, given: partsOf(partsOf(node).at(-1)) };
  },
  expectsFailure: /^#\[should_panic/,
  swallows: () => false,
  redefines: false,
  fileNamesClass: false,
};
