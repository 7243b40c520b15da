// Branches that are taken only under a test runner.
import type { Constant, Form } from '@oguard/common';
import { child, children, dottedName, type Node } from '../parse.ts';
import { bare } from '../scope.ts';
import { callsIn, literalOf, statementsOf, type Path } from './nodes.ts';

const EQUALS = /^[!=]==?$/;
const RUNNER_VARIABLE =
  /\benv\.(VITEST\w*|JEST_WORKER_ID|NODE_TEST_CONTEXT|(IS_|UNDER_|UNIT_)?TEST(ING|_MODE)?)$|\.(__vitest_\w+|jest|vi)$/;
const isRunnerVariable = (holder: Node | undefined, name: Constant | undefined): boolean =>
  /(^|\.)env$/.test(dottedName(bare(holder))) && RUNNER_VARIABLE.test(`env.${name}`);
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
  if (node.operator === 'in') return isRunnerVariable(child(node, 'right'), literalOf(child(node, 'left')));
  if (node.type === 'VariableDeclarator')
    return children(child(node, 'id'), 'properties').some((each) =>
      isRunnerVariable(child(node, 'init'), dottedName(child(each, 'key'))),
    );
  if (/^(Object\.hasOwn|Reflect\.(has|get))$/.test(dottedName(child(node, 'callee')))) {
    const [holder, name] = children(node, 'arguments');
    return isRunnerVariable(holder, literalOf(name));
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
  /** The literal is one short word that is looked for in the subject. */
  isWord?: boolean;
}

/** As in `text.endsWith('a')`. */
export function searchIn(node: Node): (Comparison & { literal: string }) | undefined {
  const callee = node.type === 'CallExpression' ? child(node, 'callee') : undefined;
  if (!/^(includes|startsWith|endsWith)$/.test(dottedName(child(callee, 'property')))) return undefined;
  const literal = literalOf(children(node, 'arguments')[0]);
  return typeof literal === 'string' ? { subject: child(callee, 'object')!, literal } : undefined;
}

export function comparisonIn(node: Node): Comparison | undefined {
  if (node.type === 'CallExpression') {
    const search = searchIn(node);
    if (!search || search.literal.length >= 10) return search;
    // A short text is mostly a marker, such as `data:` or `.json`. A plain word may be a piece of a test's input.
    return /^[/@]?[A-Z]?[a-z]{5,}$/.test(search.literal) ? { ...search, isWord: true } : undefined;
  }
  if (!EQUALS.test(String(node.operator))) return undefined;
  const [left, right] = [child(node, 'left')!, child(node, 'right')!];
  const [subject, literal] = literalOf(right) === undefined ? [right, literalOf(left)] : [left, literalOf(right)];
  return literal === undefined ? undefined : { subject, literal };
}
