// Tells an assertion that many wrong results would satisfy from one that gives the result.
import type { Assertion } from '@oguard/model';
import { child, children, dottedName, type Node } from '../parse.ts';
import { bare, type Scope } from '../scope.ts';

type Looseness = Assertion['looseness'];

const OF_TRUTH = /^(assert(\.strict)?|.*\.(ok|assert|isOk|truthy|toBeTruthy))$/;
const OF_PRESENCE =
  /\.(toBeDefined|not\.toBe(Undefined|Null|NaN)|not\.be\.(undefined|null)|(?<!not\.(to\.)?)exists?|isDefined|isNotNull)$|\.(not\.toThrow\w*|doesNot(Throw|Reject))$/;
const OF_TYPE = /\.(toBeTypeOf|typeOf|be\.an?|is(Array|String|Number|Object|Boolean|Function)|not\.be\.empty|isNotEmpty)$/;
const OF_CLASS = /\.(toBeInstanceOf|instance[oO]f)$/;
const OF_KEY = /\.(toHaveProperty|have\.property)$/;
const ABOVE = /\.(toBeGreaterThan|above|isAbove|gt)$/;
const AT_LEAST = /\.(toBeGreaterThanOrEqual|least|isAtLeast|gte)$/;
const UNEQUAL = /\.(not\.(to\.)?(toBe|to(Strict)?Equal|toHaveLength|equal)|not(Deep)?(Strict)?Equal)$/;
const EQUAL = /\.(toBe|to(Strict)?Equal|toMatchObject|(deep)?(strict)?equal|eql|is)$/i;
const MATCHES = /\.(toMatch|match|toContain)$/;

const BUILT_IN = /^(Array|Object|Function|String|Number|Boolean|Map|Set|Promise)$/;
const ASKS_TYPE = /^(Array\.isArray|Number\.is(Finite|Integer|SafeInteger)|Object\.hasOwn)\(\)$/;
/** Its result is a yes or a no, so to be true is all that it can be. */
const PREDICATE =
  /(^|\.)((is|has|can|was|are|should)([A-Z]\w*)?|includes|test|some|every|exists\w*|equals?|\w+With|called\w*)(\(\))?$/;
/** The sign of its result is all that it says. */
const SIGNED = /compar|cmp|index(Of)?\(|search\(/i;
const ANY_TEXT = /^\^?(\.|\\[wS])[*+]?\$?$/;

function isEmptyValue(node: Node | undefined): boolean {
  if (node?.type === 'Literal') return node.raw === 'null' || node.value === '' || node.value === 0;
  if (node?.type === 'ArrayExpression' || node?.type === 'ObjectExpression')
    return children(node, 'elements').length + children(node, 'properties').length === 0;
  return node?.type === 'Identifier' && /^(undefined|NaN)$/.test(dottedName(node));
}

const isAboveNothing = (subject: Node | undefined, limit: Node | undefined, isInclusive: boolean): boolean =>
  (limit?.value === 0 || (isInclusive && limit?.value === 1)) && !SIGNED.test(dottedName(subject));

/** Of a condition that is asserted to hold. */
function ofCondition(written: Node | undefined, scope: Scope): Looseness {
  const node = scope.resolve(written);
  const [left, right] = [child(node, 'left'), child(node, 'right')].map((side) => scope.resolve(side));
  if (!node) return undefined;
  if (node.type === 'LogicalExpression') {
    const sides = [left, right].map((side) => ofCondition(side, scope));
    if (sides.includes(undefined)) return undefined;
    return sides.includes('shape') ? 'shape' : sides[1];
  }
  if (node.type === 'BinaryExpression') {
    const operator = String(node.operator);
    if (left!.operator === 'typeof' || operator === 'in') return 'shape';
    if (operator === 'instanceof') return BUILT_IN.test(dottedName(right)) ? 'shape' : undefined;
    if (operator.startsWith('!')) return isEmptyValue(right) ? 'presence' : undefined;
    return /^>=?$/.test(operator) && isAboveNothing(left, right, operator === '>=') ? 'shape' : undefined;
  }
  const name = dottedName(node);
  if (ASKS_TYPE.test(name) || name.endsWith('.length')) return 'shape';
  return /^(Call|Member|New)Expression$/.test(node.type) && !PREDICATE.test(name) ? 'truth' : undefined;
}

function ofEquality(subject: Node | undefined, expected: Node | undefined, scope: Scope): Looseness {
  if (subject?.operator === 'typeof') return expected?.value === 'undefined' ? undefined : 'shape';
  if (dottedName(expected) === 'expect.anything()') return 'presence';
  if (dottedName(expected) === 'expect.any()')
    return BUILT_IN.test(dottedName(children(expected, 'arguments')[0])) ? 'shape' : undefined;
  const values = children(expected, 'properties').map((each) => child(each, 'value'));
  if (values.length > 0) return values.every((value) => ofEquality(undefined, value, scope)) ? 'shape' : undefined;
  const ofTruth = expected?.value === true ? ofCondition(subject, scope) : undefined;
  return ofTruth === 'truth' ? undefined : ofTruth;
}

/** `chain` is the assertion's dotted name, and `given` are the arguments of its calls, from left to right. */
export function loosenessOf(chain: string, given: Node[], scope: Scope): Looseness {
  const name = chain.replaceAll('()', '');
  const [subject, expected] = given.map((each) => scope.resolve(each));
  if (OF_PRESENCE.test(name)) return 'presence';
  if (UNEQUAL.test(name)) return isEmptyValue(expected) && !SIGNED.test(dottedName(subject)) ? 'presence' : undefined;
  if (OF_TYPE.test(name)) return 'shape';
  if (/\.not\./.test(name)) return undefined;
  if (OF_TRUTH.test(name)) return ofCondition(bare(given[0]), scope);
  if (OF_CLASS.test(name)) return BUILT_IN.test(dottedName(expected)) ? 'shape' : undefined;
  if (OF_KEY.test(name)) return given.length === 2 ? 'shape' : undefined;
  if (ABOVE.test(name) || AT_LEAST.test(name))
    return isAboveNothing(subject, expected, AT_LEAST.test(name)) ? 'shape' : undefined;
  if (MATCHES.test(name))
    return expected?.value === '' || ANY_TEXT.test((expected?.regex as { pattern: string } | undefined)?.pattern ?? '')
      ? 'shape'
      : undefined;
  if (name.endsWith('.toMatchObject') && isEmptyValue(expected)) return 'shape';
  return EQUAL.test(name) ? ofEquality(subject, expected, scope) : undefined;
}
