// Code that keeps an error from its caller.
import { TIDIES_UP, type Form } from '@oguard/common';
import { child, children, dottedName, type Node } from '../parse.ts';
import { bare, isFunction } from '../scope.ts';
import { methodOf } from './comparisons.ts';
import { callsIn, constantsOf, functionAround, literalOf, namesIn, scopeAt, statementsOf, type Path } from './nodes.ts';

/** Calls that can say no only by throwing. */
const PROBES =
  /^(JSON\.parse|URL|RegExp|BigInt|atob|decodeURI\w*|import|require(\.resolve)?|Intl\..*)$|\b(l?stat|access|realpath|readlink)(Sync)?$|Storage\./;
/** These fail for no reason of their own. */
const HARMLESS = /^(String|Number|Boolean)$|\.(trim|slice|replace(All)?|toString|toLowerCase|is[A-Z]\w*|join|resolve)$/;
const CALLBACK = /^(cb|callback|done|next|resolve)$/;
const ERROR = /^_?(e|err|error|ex)$/;

/** `nothing` and `no` let the caller see that it failed. A `stand-in` is a value that was at hand, such as the input. */
type Outcome = 'goes on' | 'nothing' | 'no' | 'value' | 'stand-in';

/** A value that takes no work: a name, a field, or a list or an object of such. */
const isAtHand = (value: Node | undefined): boolean => callsIn(value).every((call) => /^(String|Object\.create)$/.test(call));

function outcomeOfValue(written: Node | undefined): Outcome | undefined {
  const value = bare(written);
  if (value?.type === 'CallExpression' && CALLBACK.test(dottedName(child(value, 'callee')))) {
    const given = children(value, 'arguments');
    // The first argument of a callback reports an error.
    const reports = dottedName(child(value, 'callee')) !== 'resolve' && constantsOf(given[0])?.length !== 0;
    return reports ? undefined : outcomeOfValue(given.at(-1));
  }
  if (!constantsOf(value)) return isAtHand(value) ? 'stand-in' : undefined;
  if (typeof value?.value === 'boolean') return 'no';
  return !value || value.type === 'Identifier' || value.raw === 'null' ? 'nothing' : 'value';
}

function outcomeOfStep(step: Node): Outcome | undefined {
  const expression = child(step, 'expression');
  if (/^(Continue|Break|Empty)Statement$/.test(step.type) || expression?.type === 'UpdateExpression') return 'goes on';
  if (step.type === 'ReturnStatement') return outcomeOfValue(child(step, 'argument'));
  if (expression?.operator === '=') return outcomeOfValue(child(expression, 'right'));
  if (step.type === 'ExpressionStatement') return expression!.type === 'CallExpression' ? outcomeOfValue(expression) : undefined;
  return /Statement$|Declaration$/.test(step.type) ? undefined : outcomeOfValue(step);
}

/** What a handler gives in place of the error. Undefined if it looks at the error, reports it, or does other work. */
function outcomeOf(body: Node | undefined, error: Node | undefined): Outcome | undefined {
  const names = (step: Node): boolean => [...namesIn(error).keys()].some((name) => namesIn(step).has(name));
  const isIdle = (step: Node): boolean => {
    const expression = child(step, 'expression') ?? step;
    const isVoided = expression.operator === 'void' && isAtHand(expression);
    return isVoided || /^console\.debug\(\)$/.test(dottedName(expression));
  };
  const steps = statementsOf(body).filter((step) => !isIdle(step));
  const outcomes = steps.map((step) => (names(step) ? undefined : outcomeOfStep(step)));
  if (outcomes.includes(undefined)) return undefined;
  // A result that says `ok: false`, or a flag that is set, tells of the failure.
  const tells = steps.some((step) =>
    /\b(ok|success|valid|errors?|fail\w*|message|reason|resultType|status)\b/i.test(keysIn(step)),
  );
  return tells ? undefined : (outcomes.find((each) => each !== 'goes on') ?? 'goes on');
}

function keysIn(step: Node): string {
  const value = bare(child(step, 'argument') ?? step);
  const target = child(child(step, 'expression'), 'left') ?? child(child(step, 'expression'), 'argument');
  return [dottedName(target), ...children(value, 'properties').map((each) => dottedName(child(each, 'key')))].join(' ');
}

const formFor = (outcome: Outcome | undefined, isExpected: (outcome: Outcome) => boolean): Form | undefined =>
  outcome && { form: 'swallowed-error', isExpected: isExpected(outcome), hasStandIn: outcome === 'stand-in' };

export function swallowedError(node: Node, path: Path): Form | undefined {
  if (node.type === 'CatchClause')
    return formFor(outcomeOf(child(node, 'body'), child(node, 'param')), (outcome) => isFailureExpected(outcome, path));
  // A `return` in a `finally` drops the error that was on its way.
  if (node.type === 'ReturnStatement' && path.at(-2)?.finalizer === path.at(-1)) return formFor('value', () => false);
  if (node.type === 'IfStatement') return droppedInCallback(node, path);
  if (node.type !== 'CallExpression') return undefined;
  if (dottedName(node) === 'Promise.allSettled()') return unreadRejections(path);

  const [method, given] = [methodOf(node), children(node, 'arguments')];
  const isListener = /^(on|once)$/.test(method) && literalOf(given[0]) === 'error';
  const written = method === 'catch' ? given[0] : method === 'then' || isListener ? given[1] : undefined;
  const handler = written && scopeAt(path).resolve(written);
  const outcome = isFunction(handler)
    ? outcomeOf(child(handler, 'body'), children(handler, 'params')[0])
    : /(^|\.)(noop|ignore)$/i.test(dottedName(written))
      ? 'goes on'
      : undefined;
  return formFor(outcome, () => {
    const promise = bare(child(child(node, 'callee'), 'object'))!;
    const call = dottedName(child(promise, 'callee')) || 'import';
    // A promise that is kept under a name is awaited somewhere else, where its error is seen.
    const isKept =
      promise.type !== 'CallExpression' && promise.type !== 'ImportExpression' && path.at(-1)!.type !== 'AwaitExpression';
    const isSocket = /sock|std(in|out|err)|pipe/i.test(dottedName(promise));
    return (isListener ? isSocket : isKept) || outcome === 'no' || (!isListener && (TIDIES_UP.test(call) || PROBES.test(call)));
  });
}

/** As in `(error, text) => { if (error) return done(); ... }`, where nothing else reads the error. */
function droppedInCallback(branch: Node, path: Path): Form | undefined {
  const fn = functionAround(path);
  const [error] = children(fn, 'params');
  const name = dottedName(error);
  const caller = path[path.lastIndexOf(fn!) - 1];
  if (!ERROR.test(name) || dottedName(child(branch, 'test')) !== name || caller?.type !== 'CallExpression') return undefined;
  if (namesIn(fn!.body).get(name) !== 1) return undefined;
  const call = dottedName(child(caller, 'callee'));
  return formFor(
    outcomeOf(child(branch, 'consequent'), error),
    (outcome) => outcome === 'no' || PROBES.test(call) || TIDIES_UP.test(call),
  );
}

/** The function never looks at what was rejected. */
function unreadRejections(path: Path): Form | undefined {
  const fn = functionAround(path);
  const words = JSON.stringify(fn?.body ?? '', (_, value: unknown) => (typeof value === 'bigint' ? 0 : value));
  const isDropped = path.at(-1)?.type === 'AwaitExpression' && path.at(-2)?.type === 'ExpressionStatement';
  const keepsOnlyResults = words.includes('"fulfilled"') && !/"(rejected|reason)"/.test(words);
  return isDropped || keepsOnlyResults
    ? formFor('goes on', () => callsIn(path.at(-1)).some((call) => TIDIES_UP.test(call)))
    : undefined;
}

function isFailureExpected(outcome: Outcome, path: Path): boolean {
  const attempt = path.at(-1)!;
  const tried = statementsOf(child(attempt, 'block'));
  const calls = callsIn(tried);
  if (path.some((each, index) => each.type === 'CatchClause' || (each.finalizer === path[index + 1] && each.finalizer)))
    return true;
  if (calls.length > 0 && calls.length <= 2 && calls.some((call) => TIDIES_UP.test(call))) return true;
  if (outcome !== 'value' && calls.some((call) => /^(import|require(\.resolve)?)$/.test(call))) return true;
  const last = tried.at(-1);
  if (
    outcome === 'no' &&
    /^(true|false)$/.test(String((child(last, 'argument') ?? child(child(last, 'expression'), 'right'))?.raw)) &&
    tried.length <= 3
  )
    return true;
  const onlyProbes = calls.some((call) => PROBES.test(call)) && calls.every((call) => PROBES.test(call) || HARMLESS.test(call));
  if (outcome !== 'value' && tried.length <= 2 && onlyProbes && (outcome !== 'goes on' || !calls.includes('JSON.parse')))
    return true;
  // It tries one way, and then another.
  const siblings = statementsOf(path.at(-2));
  const after = siblings.slice(siblings.indexOf(attempt) + 1);
  const hasOtherWay = after.some((each) => each.type !== 'ReturnStatement' || !isAtHand(each));
  const isInLoop = /^(For|While)/.test(path.at(-3)?.type ?? '');
  return outcome === 'goes on' && last?.type === 'ReturnStatement' && (hasOtherWay || isInLoop);
}
