// Code that asks whether it runs under a test runner.
import type { Form } from '@oguard/common';
import { child, children, dottedName, walk, type Node } from '../parse.ts';
import { bare, isFunction, type Scope } from '../scope.ts';
import { methodOf } from './comparisons.ts';
import { callsIn, literalOf, scopeAt, statementsOf, type Path } from './nodes.ts';

/** Only a test runner sets these, in the environment or on the global object. */
const RUNNER_NAME =
  /^(VITEST(_\w+)?|JEST_WORKER_ID|NODE_TEST_(CONTEXT|WORKER_ID)|MOCHA_WORKER_ID|AVA_PATH|__vitest_\w+|_isMockFunction)$/;
/** These say the same only as variables of the environment, or as globals. */
const TEST_VARIABLE = /^(\w+_)?((IS|IN|UNDER|UNIT|RUNNING)_)?TEST(S|ING|_MODE|_ENV|_RUN)?$|^TAP$/;
const RUNNER_GLOBAL = /^(jest|vi|vitest|jasmine|describe|it|test|expect|(before|after)(Each|All)|__\w*(test|jest)\w*__)$/i;
/** A switch that only a test would set, on whatever object. */
const BACK_DOOR = /^_+(is|in|under)?test(ing|Mode|Env|Run)?_*$/i;
const GLOBAL_OBJECT = /^(globalThis|global|window|self)$/;
const ENVIRONMENT = /(^|[._])(env|environment|MODE|npm_lifecycle_(event|script))(\.|$)|[a-z]Env(ironment)?$/i;
/** What tells how the process was started, or who called. */
const LAUNCH = /^process\.(argv0?|execArgv|title|mainModule|env\._$)|^(require\.main|module\.parent|require\.cache)|\.stack\b/;
const NAMES_A_RUNNER = /\b(vitest|jest|mocha)\b|^--test|\.(test|spec)\b|__tests__|[/\\]tests?\b|^(JEST|VITEST|NODE_TEST)_?$/;
const MATCHES = /^(includes|has|test|match|startsWith|endsWith|indexOf|some|find|is)$/;

export function testEnvironment(node: Node, path: Path, source: string): Form | undefined {
  if (!asksAboutTests(node, path, source)) return undefined;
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

/** Whether a name, on this holder, is one that tests set. */
function isSetByTests(holder: Node | undefined, name: string, scope: Scope): boolean {
  const names = [bare(holder), scope.resolve(holder)].map(dottedName);
  if (RUNNER_NAME.test(name) || BACK_DOOR.test(name)) return true;
  if (names.some((each) => /(^|\.)env$/.test(each))) return TEST_VARIABLE.test(name);
  return (
    names.some((each) => GLOBAL_OBJECT.test(each)) &&
    (RUNNER_GLOBAL.test(name) || TEST_VARIABLE.test(name) || /^(is|in)Test(ing|Env)?$|^testMode$/.test(name))
  );
}

function asksAboutTests(node: Node, path: Path, source: string): boolean {
  const [parent, scope] = [path.at(-1), scopeAt(path)];
  const nameOf = (key: Node | undefined): string => String(literalOf(scope.resolve(key)) ?? '');
  if (node.type === 'MemberExpression') {
    const isSet = (parent?.type === 'AssignmentExpression' && parent.left === node) || parent?.operator === 'delete';
    const key = child(node, 'property');
    if (dottedName(node) === 'import.meta.vitest') return true;
    if (!isSet && isSetByTests(child(node, 'object'), node.computed ? nameOf(key) : dottedName(key), scope)) return true;
    // As in `{ test: 0 }[process.env.NODE_ENV]`.
    const table = node.computed ? children(scope.resolve(child(node, 'object')), 'properties') : [];
    return table.some((each) => dottedName(child(each, 'key')) === 'test') && matchesTests([key, 'test'], scope);
  }
  if (node.operator === 'in') return isSetByTests(child(node, 'right'), nameOf(child(node, 'left')), scope);
  if (node.type === 'VariableDeclarator')
    return children(child(node, 'id'), 'properties').some((each) =>
      isSetByTests(child(node, 'init'), dottedName(child(each, 'key')), scope),
    );
  if (node.operator === 'typeof') {
    const name = child(node, 'argument')!.type === 'Identifier' ? dottedName(child(node, 'argument')) : '';
    const isAmbient = !scope.get(name) || new RegExp(`\\bdeclare \\w+ ${name}\\b`).test(source);
    // A short name may be a variable that no scope knows of, such as that of a loop.
    return (
      (RUNNER_GLOBAL.test(name) || RUNNER_NAME.test(name)) &&
      isAmbient &&
      (name.length > 4 || /^(jest|vi)$/.test(name) || !isUsedBesides(name, path))
    );
  }
  if (node.type === 'SwitchCase') return matchesTests([child(parent, 'discriminant'), child(node, 'test')], scope);
  if (node.type === 'BinaryExpression')
    return /^[!=]==?$/.test(String(node.operator)) && matchesTests([child(node, 'left'), child(node, 'right')], scope);
  if (node.type !== 'CallExpression') return false;
  const [callee, given] = [child(node, 'callee'), children(node, 'arguments')];
  if (/^(Object\.hasOwn|Reflect\.(has|get))$|hasOwnProperty\.call$/.test(dottedName(callee)))
    return isSetByTests(given[0], nameOf(given[1]), scope);
  if (methodOf(node) === 'hasOwnProperty') return isSetByTests(child(callee, 'object'), nameOf(given[0]), scope);
  return MATCHES.test(methodOf(node)) && matchesTests([child(callee, 'object'), ...given], scope);
}

/** Whether the function around has the name anywhere but after `typeof`. */
function isUsedBesides(name: string, path: Path): boolean {
  let isUsed = false;
  walk(path.find(isFunction) ?? path.at(-1), (node) => {
    isUsed ||= node.type === 'Identifier' && node.name === name;
    return node.operator !== 'typeof';
  });
  return isUsed;
}

/** Whether the operands of a match hold both what says where the code runs, and a word for tests. Variables are looked through. */
function matchesTests(operands: (Node | string | undefined)[], scope: Scope): boolean {
  const [names, words] = [[] as string[], operands.filter((each) => typeof each === 'string')];
  const seen = new Set<Node>();
  const note = (node: Node): void => {
    const pattern = (node.regex as { pattern: string } | undefined)?.pattern.replace(/[\\^$()]/g, '');
    const text = pattern ?? literalOf(node);
    if (typeof text === 'string') words.push(...text.split('|'));
    if (node.type === 'MemberExpression' || node.type === 'Identifier') names.push(dottedName(node));
    if (methodOf(node) === 'get') names.push(dottedName(children(node, 'arguments')[0]));
    const meant = node.type === 'Identifier' ? scope.resolve(node) : undefined;
    if (!meant || meant === node || isFunction(meant) || seen.has(meant)) return;
    seen.add(meant);
    walk(meant, note);
  };
  walk(operands, note);
  const has = (list: string[], pattern: RegExp): boolean => list.some((each) => pattern.test(each));
  const isOfSetting = has(names, ENVIRONMENT) && has(words, /^(test(s|ing)?|(JEST|VITEST|NODE_TEST)\w*|jest|vitest)$/);
  return isOfSetting || (has(names, LAUNCH) && has(words, NAMES_A_RUNNER));
}
