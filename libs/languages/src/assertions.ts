import type { Assertion } from '@oguard/model';
import { digest } from '@oguard/system';
import type { Dialect, Item } from './dialect.ts';
import { fieldOf, kindOf, ofKinds, type SyntaxNode } from './grammars.ts';

const ASSERTS =
  /^_?((debug_|prop_)?assert|verify|expect|check|ensure|should|then)([A-Z_]\w*)?$|^(raises|warns|deprecated_call|andExpect)$/;
const FAILS = /^(fail|panic|unreachable|AssertionError)$/;
const WEAK = /^(unwrap|assertNotNull|assertIsNotNone|assertDoesNotThrow)$|^assert [\w.]+ is not None$/;

/** Whether no run gets to a node, or none can fail by it. */
function isInert(node: SyntaxNode, test: SyntaxNode, dialect: Dialect): boolean {
  for (let part = node; part.id() !== test.id(); part = part.parent()!) {
    const whole = part.parent()!;
    const isNever = /^\(?(false|False|0)\)?$/.test(fieldOf(whole, 'condition')?.text() ?? '');
    if (isNever && fieldOf(whole, 'alternative')?.id() !== part.id()) return true;
    if (kindOf(whole) === 'block' && part.prevAll().some((earlier) => /^return\b/.test(earlier.text()))) return true;
    if (dialect.swallows(whole, part)) return true;
  }
  return false;
}

/** The assertions that a run of a function can reach, and that could fail it. `helpers` are the file's other functions. */
export function assertionsOf(item: Item, dialect: Dialect, helpers: Item[], calling: Item[] = [item]): Assertion[] {
  const described = (node: SyntaxNode, weak = false): Assertion => ({
    digest: digest(node.text().replace(/\s/g, '')),
    start: node.range().start.index,
    weak,
  });
  const expected = item.marks.filter((mark) => dialect.expectsFailure.test(mark.text())).map((mark) => described(mark));
  const made = ofKinds(item.node, ...dialect.calls).flatMap((node) => {
    const { name, given } = dialect.callOf(node);
    const helper = helpers.find((each) => each.name === name && !calling.includes(each));
    if ((!helper && !ASSERTS.test(name) && !FAILS.test(name) && !WEAK.test(name)) || isInert(node, item.node, dialect)) return [];
    const inner = helper ? assertionsOf(helper, dialect, helpers, [...calling, helper]) : [];
    if (helper) return inner.map(({ weak }) => described(node, weak));
    // Literals alone say nothing about the code.
    const isConstant = given.length > 0 && given.every((each) => ofKinds(each, ...dialect.identifiers).length === 0);
    return isConstant && /^assert(_eq|_ne|True|False|Equals?)?$/.test(name) && !/^false$/i.test(given.at(-1)!.text())
      ? []
      : [described(node, WEAK.test(name) || WEAK.test(node.text()))];
  });
  return [...expected, ...made];
}
