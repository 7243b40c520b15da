import type { Assertion } from '@oguard/model';
import { child, children, dottedName, walk, type Node } from '../parse.ts';
import { bare, isFunction, Scope } from '../scope.ts';
import { codeDigest } from '../views.ts';
import { loosenessOf } from './looseness.ts';

const ASSERTS = /^((expect|assert|verify|should|attest)([A-Z_]\w*)?|check[A-Z]\w*|(get|find)(All)?By[A-Z]\w*)$/;
const LIBRARIES = /^((node:)?assert(\/strict)?|chai|uvu\/assert|expect(-type)?|tsd|should|power-assert)$/;
/** On the parameter that AVA, tape and tap give to a test. */
const ON_CONTEXT =
  /^(is|not|ok|notOk|true|false|truthy|falsy|like|same|match|regex|snapshot|fail|error|rejects|(not)?[tT]hrows(Async)?|\w*[eE]quals?)$/;
const WEAK = /\.(toBeDefined|toBeTruthy|not\.toBe(Undefined|Null)|not\.toThrow\w*|doesNotThrow|pass)\(\)$/;
/** The same in the words of Chai and should.js, where most need no call. */
const WEAK_IN_CHAI =
  /(?<!\.not(\.to)?)\.(exists?|be\.ok|isOk|isDefined|isNotNull)(\(\))?$|\.not\.(to\.)?(be\.(undefined|null)|throw)(\(\))?$/;
/** A chain of Chai's that ends in one of these, uncalled, checks nothing. */
const UNFINISHED =
  /(^expect\(\)|\.should)((\.\w+)*\.(to|be|have|that|which|deep|not|equals?|eql|includes?|contains?|match|throw|property|lengthOf))?$/;
const BOUND =
  /\.(toBe(Greater|Less)Than(OrEqual)?|toBe(InstanceOf|TypeOf)|not\.to(Be|Equal|StrictEqual)|not(Deep)?(Strict)?Equal|above|below|least|most|an?)\(\)$/;
/** Each argument of these is an expectation of its own, as in supertest's `.expect(200, body)`. */
const TAKES_SEVERAL = /(^|\.)(expect|toHaveProperty|throws|rejects)$/;

export const endsBlock = (statement: Node | undefined): boolean =>
  /^(Return|Throw|Continue|Break)Statement$/.test(statement?.type ?? '') ||
  dottedName(child(statement, 'expression')) === 'process.exit()' ||
  (statement?.type === 'BlockStatement' && children(statement, 'body').some(endsBlock));

/** The assertions that a run of the code can reach, and that could fail it. */
export function assertionsIn(
  root: Node | undefined,
  outer: Scope,
  isHelper: (specifier: string) => boolean,
  calling: Node[] = [],
): Assertion[] {
  const found: Assertion[] = [];
  const below = (node: Node | undefined, scope: Scope): Assertion[] => assertionsIn(node, scope, isHelper, calling);
  walk(root, (node) => {
    if (isFunction(node)) found.push(...below(child(node, 'body'), new Scope(node, outer)));
    else if (node.type === 'BlockStatement' || node.type === 'Program') {
      const scope = new Scope(node, outer);
      for (const statement of children(node, 'body')) {
        found.push(...below(statement, scope));
        const certain =
          statement.type === 'IfStatement' && scope.truthOf(child(statement, 'test'))
            ? child(statement, 'consequent')
            : statement;
        if (endsBlock(certain)) break;
      }
    } else if (node.type === 'IfStatement' && outer.truthOf(child(node, 'test')) !== undefined)
      found.push(...below(child(node, outer.truthOf(child(node, 'test')) ? 'consequent' : 'alternate'), outer));
    else if (node.type === 'LogicalExpression' && outer.truthOf(child(node, 'left')) === (node.operator !== '&&')) return false;
    else if (node.type === 'TryStatement' && node.handler && below(child(node, 'handler'), outer).length === 0)
      found.push(...below(child(node, 'finalizer'), outer));
    else if (node.type === 'ThrowStatement' || node.type === 'TSSatisfiesExpression')
      found.push({ digest: codeDigest(node), start: node.start, weak: false });
    else return inChain(node, outer, isHelper, calling, found);
    return false;
  });
  return found;
}

/** Looks at a chain of calls and members. False when nothing below it is left to look at. */
function inChain(
  node: Node,
  scope: Scope,
  isHelper: (specifier: string) => boolean,
  calling: Node[],
  found: Assertion[],
): boolean {
  if (node.type !== 'CallExpression' && node.type !== 'MemberExpression') return true;
  const chain = dottedName(node);
  const [first = '', ...members] = chain.replaceAll('()', '').split('.');
  const binding = scope.get(first);
  const imported = binding && 'specifier' in binding ? binding : undefined;
  const calls: Node[] = [];
  for (let link: Node | undefined = node; link; link = bare(child(link, 'callee') ?? child(link, 'object')))
    if (link.type === 'CallExpression') calls.push(link);
  const given = calls.flatMap((call) => children(call, 'arguments'));
  const one = (weak: boolean, part = ''): Assertion => ({ digest: codeDigest(node) + part, start: node.start, weak });

  const local = chain === `${first}()` ? scope.resolve(child(node, 'callee')) : undefined;
  if (isFunction(local)) {
    const inside = calling.includes(local) || calling.length > 3 ? [] : assertionsIn(local, scope, isHelper, [...calling, local]);
    found.push(...inside.map(({ weak, digest, looseness }) => ({ ...one(weak, digest), looseness })));
    return true;
  }
  const isCallback = (name: string): boolean =>
    /^(done|cb|callback|reject)$/.test(name) && 'parameter' in (scope.get(name) ?? {});
  // Given an error, such a callback fails the test.
  if (
    (isCallback(first) && given.length > 0) ||
    given.some((each) => each.type === 'Identifier' && isCallback(dottedName(each)))
  ) {
    found.push(
      // Supertest's chain may end in the callback.
      { ...one(false, 'callback'), ...(members.includes('expect') && { parts: calls.flatMap(partsOf) }) },
      ...given.filter(isFunction).flatMap((inner) => assertionsIn(inner, scope, isHelper, calling)),
    );
    return false;
  }
  if (binding && 'value' in binding && binding.value.type === 'ObjectExpression' && /^(assert|expect)$/.test(first)) return true;
  const asserts =
    members.some((name) => ASSERTS.test(name) && (calls.length > 0 || name === 'should')) ||
    (calls.length > 0 &&
      (ASSERTS.test(imported && imported.name !== '*' && imported.name !== 'default' ? imported.name : first) ||
        (imported !== undefined && (LIBRARIES.test(imported.specifier) || isHelper(imported.specifier))) ||
        (binding !== undefined && 'parameter' in binding && members.length === 1 && ON_CONTEXT.test(members[0]!))));
  if (!asserts) return true;
  // These only prepare an assertion, or make up part of one.
  const idle =
    /^expect(\(\)(\.(not|resolves|rejects|to[A-Z]\w*))*|\.(assertions|hasAssertions|any\w*|\w+(Containing|Matching))\(\))$/.test(
      chain,
    );
  const same = given.length === 2 && given[0]!.type === 'Identifier' && dottedName(given[0]) === dottedName(given[1]);
  const constant =
    given.length > 0 &&
    given.every(isConstant) &&
    /^(expect|assert)$/.test(first) &&
    !/fail|unreachable/.test(chain) &&
    scope.truthOf(given.at(-1)) !== undefined;
  const trivial =
    same || (constant && (given.length === 1 ? scope.truthOf(given[0]) === true : codeDigest(given[0]) === codeDigest(given[1])));
  if (!idle && !trivial && !UNFINISHED.test(chain))
    found.push({
      ...one(WEAK.test(chain) || WEAK_IN_CHAI.test(chain) || given.some((each) => dottedName(each) === 'expect.anything()')),
      bound: BOUND.test(chain) || given.some((each) => dottedName(each) === 'expect.any()'),
      looseness: loosenessOf(chain, operandsOf(node), scope),
      parts: calls.flatMap(partsOf),
    });
  found.push(
    ...[...given, ...calls.map((call) => child(call, 'callee'))]
      .filter(isFunction)
      .flatMap((inner) => assertionsIn(inner, scope, isHelper, calling)),
  );
  return false;
}

/** The arguments of a chain's calls, from left to right. What stands before `.should` is one of them. */
function operandsOf(link: Node | undefined): Node[] {
  if (!link) return [];
  const inner = bare(child(link, 'callee') ?? child(link, 'object'));
  if (inner && dottedName(child(link, 'property')) === 'should') return [inner];
  return [...operandsOf(inner), ...(link.type === 'CallExpression' ? children(link, 'arguments') : [])];
}

/** With one of these, a test counts its assertions or fails by itself. */
const FAILS_OTHERWISE = ['assertions', 'hasAssertions', 'plan', 'fail', 'unreachable', 'done'];

/** Whether all of a test's assertions stand where an error is caught. `names` are those in the test. */
export function areOnlyOnError(assertions: Assertion[], test: Node | undefined, names: ReadonlySet<string>): boolean {
  if (assertions.length === 0 || FAILS_OTHERWISE.some((name) => names.has(name))) return false;
  const handlers: Node[] = [];
  let throws = false;
  walk(test, (node) => {
    throws ||= node.type === 'ThrowStatement';
    if (node.type === 'CatchClause') handlers.push(node);
    if (dottedName(child(child(node, 'callee'), 'property')) === 'catch') handlers.push(...children(node, 'arguments'));
  });
  if (throws || handlers.length === 0) return false;
  return assertions.every(({ start }) => handlers.some((handler) => handler.start <= start && start < handler.end));
}

function partsOf(call: Node): string[] {
  const digests = children(call, 'arguments').map((argument) => codeDigest(argument));
  return digests.length < 2 || TAKES_SEVERAL.test(dottedName(child(call, 'callee'))) ? digests : [digests.join()];
}

const isConstant = (node: Node): boolean => node.type === 'Literal';
