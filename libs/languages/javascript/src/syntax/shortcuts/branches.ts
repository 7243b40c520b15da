// Branches that are taken only under a test runner.
import type { Constant, Form } from '@oguard/common';
import { child, children, dottedName, type Node } from '../parse.ts';
import { bare } from '../scope.ts';
import { callsIn, literalOf, statementsOf, type Path } from './nodes.ts';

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

export interface Comparison {
  subject: Node;
  literal: Constant;
}

export function comparisonIn(node: Node): Comparison | undefined {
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
