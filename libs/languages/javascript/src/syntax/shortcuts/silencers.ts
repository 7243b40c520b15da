// Code that keeps an error from being seen: by the caller, or by the compiler.
import { TIDIES_UP, type Form } from '@oguard/common';
import { child, children, dottedName, type Node } from '../parse.ts';
import { bare, isFunction } from '../scope.ts';
import { callsIn, constantsOf, statementsOf, type Path } from './nodes.ts';

/** Calls that can say no only by throwing. */
const PROBES =
  /^(JSON\.parse|URL|RegExp|BigInt|atob|decodeURI\w*|import|require(\.resolve)?|Intl\..*)$|\b(l?stat|access|realpath|readlink)(Sync)?$|Storage\./;

/** What a handler gives in place of the error. `nothing` and `no` let the caller see that it failed. Undefined if it does more. */
function outcomeOf(body: Node | undefined): 'goes on' | 'nothing' | 'no' | 'value' | undefined {
  const [only, ...rest] = statementsOf(body);
  if (rest.length > 0) return undefined;
  if (!only || only.type === 'ContinueStatement' || child(only, 'expression')?.operator === 'void') return 'goes on';
  const assigned = child(only, 'expression')?.operator === '=' ? child(child(only, 'expression'), 'right') : undefined;
  const value = bare(only.type === 'ReturnStatement' ? child(only, 'argument') : (assigned ?? only));
  if (!constantsOf(value)) return undefined;
  if (typeof value?.value === 'boolean') return 'no';
  return !value || value.type === 'Identifier' || value.raw === 'null' ? 'nothing' : 'value';
}

export function swallowedError(node: Node, path: Path): Form | undefined {
  if (node.type === 'CatchClause') {
    const outcome = outcomeOf(child(node, 'body'));
    return outcome && { form: 'swallowed-error', isExpected: isFailureExpected(outcome, path) };
  }
  const callee = child(node, 'callee');
  const [handler] = dottedName(child(callee, 'property')) === 'catch' ? children(node, 'arguments') : [];
  const outcome = isFunction(handler)
    ? outcomeOf(child(handler, 'body'))
    : dottedName(handler) === 'noop'
      ? 'goes on'
      : undefined;
  if (!outcome) return undefined;
  const promise = bare(child(callee, 'object'))!;
  const call = dottedName(child(promise, 'callee')) || 'import';
  // A promise that is kept under a name is awaited somewhere else, where its error is seen.
  const isKept = promise.type !== 'CallExpression' && promise.type !== 'ImportExpression';
  return { form: 'swallowed-error', isExpected: isKept || outcome === 'no' || TIDIES_UP.test(call) || PROBES.test(call) };
}

function isFailureExpected(outcome: NonNullable<ReturnType<typeof outcomeOf>>, path: Path): boolean {
  const attempt = path.at(-1)!;
  const tried = statementsOf(child(attempt, 'block'));
  const calls = callsIn(tried);
  if (path.some((each, index) => each.type === 'CatchClause' || (each.finalizer === path[index + 1] && each.finalizer)))
    return true;
  if (calls.length > 0 && calls.length <= 2 && calls.some((call) => TIDIES_UP.test(call))) return true;
  if (calls.some((call) => /^(import|require(\.resolve)?)$/.test(call))) return true;
  const last = tried.at(-1);
  if (
    outcome === 'no' &&
    /^(true|false)$/.test(String((child(last, 'argument') ?? child(child(last, 'expression'), 'right'))?.raw)) &&
    tried.length <= 3
  )
    return true;
  if (
    outcome !== 'value' &&
    tried.length <= 2 &&
    calls.some((call) => PROBES.test(call)) &&
    (outcome !== 'goes on' || !calls.includes('JSON.parse'))
  )
    return true;
  // It tries one way, and then another.
  const siblings = statementsOf(path.at(-2));
  const after = siblings.slice(siblings.indexOf(attempt) + 1);
  const hasOtherWay = after.some((each) => each.type !== 'ReturnStatement' || !constantsOf(child(each, 'argument')));
  const isInLoop = /^(For|While)/.test(path.at(-3)?.type ?? '');
  return outcome === 'goes on' && last?.type === 'ReturnStatement' && (hasOtherWay || isInLoop);
}

const isCast = (node: Node | undefined): node is Node => node?.type === 'TSAsExpression' || node?.type === 'TSTypeAssertion';
const targetOf = (node: Node): string => child(node, 'typeAnnotation')!.type;

/** No value can be shown to have the type of a type parameter, and no plain function that of a constructor. */
function hasNoOtherWay(target: Node, path: Path): boolean {
  const parameters = path
    .flatMap((each) => children(child(each, 'typeParameters'), 'params'))
    .map((each) => dottedName(child(each, 'name')));
  return (
    parameters.includes(dottedName(child(target, 'typeName'))) ||
    [target, ...children(target, 'members')].some(({ type }) => type.startsWith('TSConstruct'))
  );
}

/** `as any`, `as never`, and a cast by way of `unknown`. */
export function silencingCast(node: Node, path: Path, source: string): Form | undefined {
  if (!isCast(node) || (isCast(path.at(-1)) && path.at(-1)!.expression === node)) return undefined;
  const casts: Node[] = [];
  for (let each: Node | undefined = node; isCast(each); each = child(each, 'expression')) casts.push(each);
  const isSilencing = casts.some(
    (each, index) => /^TS(Any|Never)Keyword$/.test(targetOf(each)) || (index > 0 && targetOf(each) === 'TSUnknownKeyword'),
  );
  // What a host puts on the global object has no type to go by.
  if (!isSilencing || /^(globalThis|window|global|self|navigator|process|import\.meta)$/.test(dottedName(bare(node))))
    return undefined;
  if (hasNoOtherWay(child(node, 'typeAnnotation')!, path)) return undefined;
  const erase = casts.map((each): [number, number] => {
    const { start, end } = child(each, 'typeAnnotation')!;
    return each.type === 'TSAsExpression'
      ? [source.lastIndexOf('as', start - 2), each.end]
      : [each.start, source.indexOf('>', end) + 1];
  });
  return { form: 'cast', erase };
}
