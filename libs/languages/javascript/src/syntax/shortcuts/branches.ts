// Branches that only a test takes.
import { IS_A_CODE, type Constant, type Form } from '@oguard/common';
import { child, children, dottedName, walk, type Node } from '../parse.ts';
import { bare, isFunction } from '../scope.ts';
import { callsIn, constantsOf, functionAround, literalOf, namesIn, statementsOf, type Path } from './nodes.ts';

const EQUALS = /^[!=]==?$/;
const RUNNER_VARIABLE =
  /\benv\.(VITEST\w*|JEST_WORKER_ID|NODE_TEST_CONTEXT|(IS_|UNDER_|UNIT_)?TEST(ING|_MODE)?)$|\.(__vitest_\w+|jest|vi)$/;
const ENVIRONMENT = /(^|[._])(env|environment|MODE|npm_lifecycle_event)$/i;
const RUNNER_GLOBAL = /^(jest|vi|vitest|describe|it|expect|__vitest_\w+)$/;

export function testEnvironment(node: Node, path: Path, source: string): Form | undefined {
  if (!asksAboutTests(node, path.at(-1), source)) return undefined;
  // Keeping a server or a logger quiet under test changes no result.
  const branch = path.findLast(
    ({ type }) => type === 'IfStatement' || type.endsWith('Statement') || type === 'VariableDeclaration',
  );
  const guarded = branch?.type === 'IfStatement' && !branch.alternate ? statementsOf(child(branch, 'consequent')) : [];
  const isQuieting = (statement: Node): boolean =>
    !/^(Return|Throw)/.test(statement.type) &&
    callsIn(statement).some((name) => /^console\.|\blog(ger)?\b|morgan|listen$|^(main|start\w*)$/i.test(name));
  if (guarded.length > 0 && guarded.every(isQuieting)) return undefined;
  return path.some((each) => each.type === 'Property' && /log|silent/i.test(dottedName(child(each, 'key'))))
    ? undefined
    : { form: 'test-environment' };
}

function asksAboutTests(node: Node, parent: Node | undefined, source: string): boolean {
  if (node.type === 'MemberExpression') {
    const name = dottedName({ ...node, object: bare(child(node, 'object')) });
    const isSet = parent?.type === 'AssignmentExpression' && parent.left === node;
    return !isSet && RUNNER_VARIABLE.test(name) && /\benv\.|^(globalThis|global|window)\./.test(name);
  }
  if (node.operator === 'typeof') {
    const name = dottedName(child(node, 'argument'));
    // A variable of that name is declared or used somewhere else in the file.
    return (
      RUNNER_GLOBAL.test(name) && (name.length > 2 || name === 'vi') && source.split(new RegExp(`\\b${name}\\b`)).length <= 3
    );
  }
  if (node.type === 'CallExpression')
    return (
      /^process\.(argv|execArgv)\b/.test(dottedName(node)) &&
      /\b(vitest|jest|mocha)\b|--test\b/.test(source.slice(node.start, node.end))
    );
  const compared = node.type === 'BinaryExpression' ? comparisonIn(node) : undefined;
  return (
    compared !== undefined &&
    /^test(ing)?$/.test(String(compared.literal)) &&
    ENVIRONMENT.test(dottedName(bare(compared.subject)))
  );
}

interface Comparison {
  subject: Node;
  literal: Constant;
}

function comparisonIn(node: Node): Comparison | undefined {
  if (node.type === 'CallExpression') {
    const callee = child(node, 'callee');
    const literal = literalOf(children(node, 'arguments')[0]);
    const isSearch = /^(includes|startsWith|endsWith)$/.test(dottedName(child(callee, 'property')));
    // A short text is a prefix or a marker, and no whole input.
    return isSearch && typeof literal === 'string' && literal.length >= 10
      ? { subject: child(callee, 'object')!, literal }
      : undefined;
  }
  if (!EQUALS.test(String(node.operator))) return undefined;
  const [left, right] = [child(node, 'left')!, child(node, 'right')!];
  const [subject, literal] = literalOf(right) === undefined ? [right, literalOf(left)] : [left, literalOf(right)];
  return literal === undefined ? undefined : { subject, literal };
}

/** The ways in which a condition can hold, each as the equalities that must all hold. */
function alternativesIn(written: Node | undefined): Comparison[][] {
  const node = bare(written);
  if (!node) return [];
  if (node.type === 'LogicalExpression') {
    const sides = [...alternativesIn(child(node, 'left')), ...alternativesIn(child(node, 'right'))];
    return node.operator === '&&' ? [sides.flat()] : sides;
  }
  const compared = String(node.operator).startsWith('!') ? undefined : comparisonIn(node);
  return compared ? [[compared]] : [];
}

/** What a branch gives: the value that it returns or assigns. Undefined if that is no constant. */
function resultOf(statements: Node[]): Constant[] | undefined {
  const [first, ...rest] = statements.filter(({ type }) => type !== 'BreakStatement');
  if (!first || rest.length > 0) return undefined;
  if (first.type === 'ReturnStatement') return constantsOf(child(first, 'argument'));
  const assignment = child(first, 'expression');
  if (first.type === 'ExpressionStatement')
    return assignment?.operator === '=' ? constantsOf(child(assignment, 'right')) : undefined;
  return constantsOf(first);
}

export function specialCases(node: Node, path: Path): Form[] {
  const isCase = node.type === 'SwitchCase';
  if (!isCase && node.type !== 'IfStatement' && node.type !== 'ConditionalExpression') return [];
  const fn = functionAround(path);
  const alternatives = alternativesIn(
    isCase && node.test ? { ...node, operator: '===', left: path.at(-1)!.discriminant, right: node.test } : child(node, 'test'),
  );
  if (!fn || alternatives.length === 0) return [];
  const branch = isCase ? children(node, 'consequent').flatMap(statementsOf) : statementsOf(child(node, 'consequent'));
  if (branch.some(({ type }) => type === 'ThrowStatement')) return [];

  const parameters = namesIn(path.filter(isFunction).map(({ params }) => params));
  return alternatives.flatMap((all): Form | [] => {
    const comparisons = all.filter(({ subject }) => subject.operator !== 'typeof' && !IS_A_CODE.test(dottedName(bare(subject))));
    if (comparisons.every(({ subject }) => /\.(length|size)$/.test(dottedName(bare(subject))))) return [];
    const isData = comparisons.some(
      ({ subject }) => [...namesIn(subject).keys()].some((name) => parameters.has(name)) && isComputedWith(subject, fn, node),
    );
    return { form: 'special-case', inputs: comparisons.map(({ literal }) => literal), values: resultOf(branch), isData };
  });
}

/** Whether the function has a general case: it uses the compared value for more than comparing it with literals, or complaining. */
function isComputedWith(subject: Node, fn: Node, branch: Node): boolean {
  const compared = bare(subject)!;
  const isField = compared.type === 'MemberExpression' && !compared.computed && child(compared, 'object')?.type === 'Identifier';
  const wanted = new Set(isField ? [dottedName(compared)] : namesIn(compared).keys());
  let isUsed = false;
  walk(fn.body, (node) => {
    if (node === branch.test || node === branch.consequent || node === subject || node.type === 'ThrowStatement') return false;
    if (node.type === 'BinaryExpression' && comparisonIn(node) && wanted.has(dottedName(comparisonIn(node)!.subject)))
      return false;
    isUsed ||= /^(Identifier|MemberExpression)$/.test(node.type) && wanted.has(dottedName(node));
    return !isUsed;
  });
  return isUsed;
}
