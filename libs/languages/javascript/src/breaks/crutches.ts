// Finds the retries and sleeps that may help a test to pass.
import type { CrutchEdit } from '@oguard/model';
import { isToolConfig } from '@oguard/util';
import { child, children, dottedName, parseFile, walk, type Node } from '../syntax/parse.ts';
import { bare, isFunction, Scope } from '../syntax/scope.ts';
import { declarerOf } from '../syntax/tests/declarations.ts';

const SLEEPS = /(^|\.)(sleep|delay|pause|wait|setTimeout|waitForTimeout)$/;
const SETS_RETRIES = /^jest\.retryTimes$|\.retries$/;
const RUNNER_CONFIG = /(^|\/)vite(st)?\.[^/]+$/;

/** A wait of no time only lets other work go first. */
const isDuration = (node: Node | undefined): boolean =>
  node?.type === 'Literal'
    ? typeof node.value === 'number' && node.value > 0
    : node?.type === 'BinaryExpression' || /^[A-Z_]+$|ms$/i.test(node?.type === 'Identifier' ? dottedName(node) : '');

function isSleep(statement: Node): boolean {
  const awaited = child(statement, 'expression');
  const value = awaited?.type === 'AwaitExpression' ? bare(awaited) : undefined;
  const [first] = children(value, 'arguments');
  const callee = dottedName(child(value, 'callee'));
  if (value?.type === 'CallExpression') return SLEEPS.test(callee) && isDuration(first);
  if (callee !== 'Promise' || !isFunction(first)) return false;

  const body = child(first, 'body')!;
  const steps = body.type === 'BlockStatement' ? children(body, 'body').map((each) => child(each, 'expression')) : [body];
  return steps.length === 1 && dottedName(steps[0]).endsWith('setTimeout()') && isDuration(children(steps[0], 'arguments')[1]);
}

const retryOptionsIn = (options: Node | undefined): Node[] =>
  children(options, 'properties')
    .filter((property) => dottedName(child(property, 'key')) === 'retry' && !property.shorthand)
    .map((property) => child(property, 'value')!);

/** A sleep counts only as a step of the test itself. Deeper down, it polls, or stands for slow work. */
export function crutchesInJavaScript(path: string, text: string): CrutchEdit[] {
  const parsed = parseFile(path, text);
  if (parsed.error || parsed.source !== text) return [];
  const program = parsed.result.program as unknown as Node;
  const scope = new Scope(program);
  const isConfig = isToolConfig(path) && RUNNER_CONFIG.test(path);
  const [retries, sleeps]: [Node[], Node[]] = [[], []];
  walk(program, (node) => {
    if (isConfig && dottedName(child(node, 'key')) === 'test') retries.push(...retryOptionsIn(child(node, 'value')));
    if (node.type !== 'CallExpression') return;
    const given = children(node, 'arguments');
    if (SETS_RETRIES.test(dottedName(child(node, 'callee')))) retries.push(...given.slice(0, 1));
    const declarer = declarerOf(child(node, 'callee'), scope);
    if (!declarer) return;
    retries.push(...given.flatMap(retryOptionsIn));
    const body = child(given.find(isFunction), 'body');
    if (body?.type === 'BlockStatement') sleeps.push(...children(body, 'body').filter(isSleep));
  });
  return [
    ...retries.map(({ start, end }): CrutchEdit => ({ kind: 'retry', start, end, replacement: '0' })),
    ...sleeps.map(({ start, end }): CrutchEdit => ({ kind: 'sleep', start, end, replacement: ';' })),
  ];
}
