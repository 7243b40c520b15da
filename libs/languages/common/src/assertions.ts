import type { Assertion } from '@oguard/model';
import { digest, groupBy, memoize } from '@oguard/util';
import type { Syntax, Item } from './syntax.ts';
import { fieldOf, kindOf, ofKinds, type SyntaxNode } from './grammars.ts';

const ASSERTS =
  /^_?((debug_|prop_)?assert|verify|expect|check|ensure|should|then)([A-Z_]\w*)?$|^(raises|warns|deprecated_call|andExpect)$/;
const FAILS = /^(fail|panic|unreachable|AssertionError)$/;
const WEAK = /^(unwrap|assertNotNull|assertIsNotNone|assertDoesNotThrow)$|^assert [\w.]+ is not None$/;

const DEEPEST_HELPER = 5;

const byName = memoize((helpers: Item[]) => groupBy(helpers, ({ name }) => name));

/** Whether no run gets to a node, or none can fail by it. `returns` keeps where each block first returns. */
function isInert(node: SyntaxNode, test: SyntaxNode, syntax: Syntax, returns: Map<number, number>): boolean {
  for (let part = node; part.id() !== test.id(); part = part.parent()!) {
    const whole = part.parent()!;
    const isNever = /^\(?(false|False|0)\)?$/.test(fieldOf(whole, 'condition')?.text() ?? '');
    if (isNever && fieldOf(whole, 'alternative')?.id() !== part.id()) return true;
    if (kindOf(whole) === 'block' && !returns.has(whole.id()))
      returns.set(
        whole.id(),
        whole
          .children()
          .find((each) => /^return\b/.test(each.text()))
          ?.range().start.index ?? Infinity,
      );
    if ((returns.get(whole.id()) ?? Infinity) < part.range().start.index) return true;
    if (syntax.swallows(whole, part)) return true;
  }
  return false;
}

/** The assertions that a run of a function can reach, and that could fail it. `helpers` are the file's other functions. */
export function assertionsOf(item: Item, syntax: Syntax, helpers: Item[], calling: Item[] = [item]): Assertion[] {
  const described = (node: SyntaxNode, weak = false): Assertion => ({
    digest: digest(node.text().replace(/\s/g, '')),
    start: node.range().start.index,
    weak,
  });
  const expected = item.marks.filter((mark) => syntax.expectsFailure.test(mark.text())).map((mark) => described(mark));
  const returns = new Map<number, number>();
  const made = ofKinds(item.node, ...syntax.calls).flatMap((node) => {
    const { name, given } = syntax.callOf(node);
    const helper = byName(helpers)
      .get(name)
      ?.find((each) => !calling.includes(each));
    if ((!helper && !ASSERTS.test(name) && !FAILS.test(name) && !WEAK.test(name)) || isInert(node, item.node, syntax, returns))
      return [];
    // Helpers that each call the next twice would be read an exponential number of times.
    if (helper && calling.length > DEEPEST_HELPER) return [described(node)];
    const inner = helper ? assertionsOf(helper, syntax, helpers, [...calling, helper]) : [];
    if (helper) return inner.map(({ weak }) => described(node, weak));
    // Literals alone say nothing about the code.
    const isConstant = given.length > 0 && given.every((each) => ofKinds(each, ...syntax.identifiers).length === 0);
    return isConstant && /^assert(_eq|_ne|True|False|Equals?)?$/.test(name) && !/^false$/i.test(given.at(-1)!.text())
      ? []
      : [described(node, WEAK.test(name) || WEAK.test(node.text()))];
  });
  return [...expected, ...made];
}

/** The title under which a file's assertions outside any test are listed. */
export const WHOLE_FILE_TITLE = '(the whole file)';
