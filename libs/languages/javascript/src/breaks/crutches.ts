// Finds the retries and sleeps that may help a test to pass.
import type { CrutchEdit } from '@oguard/model';
import { isToolConfig } from '@oguard/util';
import { child, children, dottedName, parseFile, walk, type Node } from '../syntax/parse.ts';
import { bare, isFunction, Scope } from '../syntax/scope.ts';
import { declarerOf } from '../syntax/tests/declarations.ts';
import { holdsAssertion, retriesByHand } from './retries-by-hand.ts';

const SLEEPS = /(^|\.)(sleep|delay|pause|wait|setTimeout|waitForTimeout|promisify\(\))$/;
const SETS_RETRIES = /^jest\.retryTimes$|\.retries$/;
const RUNNER_CONFIG = /(^|\/)vite(st)?\.[^/]+$/;
const MEASURES_TIME = /\b(Date|performance)\.now\(\) - /;
const DEEPEST_HELPER = 3;

/** A wait of no time only lets other work go first. */
function isDuration(written: Node | undefined, scope: Scope): boolean {
  const node = scope.resolve(written);
  if (node?.type === 'Literal') return typeof node.value === 'number' && node.value > 0;
  const name = node?.type === 'Identifier' ? dottedName(node) : '';
  return node?.type === 'BinaryExpression' || /^[A-Z_]+$/.test(name) || /(ms|millis\w*|delay|time(out)?|duration)$/i.test(name);
}

/** The one expression that a function consists of. */
function onlyStepOf(fn: Node): Node | undefined {
  const body = child(fn, 'body');
  const [first, ...rest] = body?.type === 'BlockStatement' ? children(body, 'body') : [];
  if (!first) return body;
  return rest.length === 0 ? (child(first, 'expression') ?? child(first, 'argument')) : undefined;
}

/** Whether a promise does nothing but let time pass. */
function isSleep(written: Node | undefined, scope: Scope, depth = 0): boolean {
  const value = bare(written);
  const [first] = children(value, 'arguments');
  const callee = child(value, 'callee');
  if (value?.type === 'NewExpression') {
    const timer = dottedName(callee) === 'Promise' && isFunction(first) ? onlyStepOf(first) : undefined;
    const [callback, duration] = dottedName(timer).endsWith('setTimeout()') ? children(timer, 'arguments') : [];
    const onlyResolves =
      !isFunction(callback) || dottedName(onlyStepOf(callback)) === `${dottedName(children(first, 'params')[0])}()`;
    return onlyResolves && isDuration(duration, scope);
  }
  if (value?.type !== 'CallExpression' || (first && !isDuration(first, scope))) return false;
  const helper = scope.resolve(callee);
  if (isFunction(helper) && depth < DEEPEST_HELPER && isSleep(onlyStepOf(helper), new Scope(helper, scope), depth + 1))
    return true;
  const binding = scope.get(dottedName(callee));
  const name = binding && 'name' in binding && /timers/.test(binding.specifier) ? binding.name : dottedName(callee);
  return first !== undefined && (SLEEPS.test(name) || SLEEPS.test(dottedName(helper)));
}

/** A sleep counts only as a step of the test itself. In a loop that waits for something it polls, and in a function it stands for slow work. */
function sleepsIn(body: Node | undefined, outer: Scope): CrutchEdit[] {
  const scope = body ? new Scope(body, outer) : outer;
  const edits: CrutchEdit[] = [];
  const replace = ({ start, end }: Node, replacement: string): void =>
    void edits.push({ kind: 'sleep', start, end, replacement });
  const visit = (node: Node): boolean => {
    const [callee, given] = [child(node, 'callee'), children(node, 'arguments')];
    const step = node.type === 'ExpressionStatement' ? child(node, 'expression')! : undefined;
    if ((step?.type === 'AwaitExpression' && isSleep(step, scope)) || dottedName(step) === 'Atomics.wait()') replace(node, ';');
    else if (dottedName(child(callee, 'property')) === 'then' && isSleep(child(callee, 'object'), scope))
      replace(child(callee, 'object')!, 'Promise.resolve()');
    else if (dottedName(callee) === 'setTimeout' && holdsAssertion(given[0]) && isDuration(given[1], scope))
      replace(callee!, 'void ((later) => later())');
    else if (dottedName(callee) === 'Promise' && isFunction(given[0])) walk(given[0].body, visit);
    else return !isFunction(node) && !/^(While|DoWhile|For)Statement$/.test(node.type);
    return false;
  };
  walk(body, visit);
  return edits;
}

function retryOptionsIn(options: Node | undefined): CrutchEdit[] {
  return children(options, 'properties')
    .filter((property) => dottedName(child(property, 'key')) === 'retry')
    .map((property) => {
      const { start, end } = child(property, 'value')!;
      return { kind: 'retry', start, end, replacement: property.shorthand ? 'retry: 0' : '0' };
    });
}

export function crutchesInJavaScript(path: string, text: string): CrutchEdit[] {
  const parsed = parseFile(path, text);
  if (parsed.error || parsed.source !== text) return [];
  const program = parsed.result.program as unknown as Node;
  const scope = new Scope(program);
  const edits = isToolConfig(path) ? [] : retriesByHand(program, text);
  walk(program, (node) => {
    if (isToolConfig(path) && RUNNER_CONFIG.test(path) && dottedName(child(node, 'key')) === 'test')
      edits.push(...retryOptionsIn(child(node, 'value')));
    if (node.type !== 'CallExpression') return;
    const given = children(node, 'arguments');
    if (SETS_RETRIES.test(dottedName(child(node, 'callee'))) && given[0])
      edits.push({ kind: 'retry', start: given[0].start, end: given[0].end, replacement: '0' });
    if (!declarerOf(child(node, 'callee'), scope)) return;
    // A test that times a wait is about that wait.
    const body = MEASURES_TIME.test(text.slice(node.start, node.end)) ? undefined : child(given.find(isFunction), 'body');
    edits.push(...given.flatMap((each) => retryOptionsIn(scope.resolve(each))), ...sleepsIn(body, scope));
  });
  // Several tests may share one object of options, and one retry may stand inside another.
  const isWithin = (edit: CrutchEdit, other: CrutchEdit): boolean =>
    other.kind === edit.kind && other.start <= edit.start && edit.end <= other.end;
  return edits.filter((edit, index) => !edits.slice(0, index).some((other) => isWithin(edit, other) || isWithin(other, edit)));
}
