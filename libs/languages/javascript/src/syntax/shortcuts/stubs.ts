// Code that stands in for what is still to be written.
import { NOT_IMPLEMENTED, type Constant, type Form } from '@oguard/common';
import { child, children, dottedName, walk, type Node } from '../parse.ts';
import { bare, isFunction } from '../scope.ts';
import { codeDigest } from '../views.ts';
import { constantsOf, nameOfFunction, namesIn, statementsOf, type Path } from './nodes.ts';

export function notImplemented(node: Node, path: Path, source: string): Form | undefined {
  const isRejection = dottedName(child(node, 'callee')) === 'Promise.reject';
  const thrown =
    node.type === 'ThrowStatement' ? child(node, 'argument') : isRejection ? children(node, 'arguments')[0] : undefined;
  if (!thrown) return undefined;
  const message = source.slice(thrown.start, thrown.end).replace(/\$\{[^}]*\}/g, '');
  // A to-do may be what the program is about.
  if (!NOT_IMPLEMENTED.test(message.replace(/\b([Tt]o ?do|[Ss]tub)(?![:'"`])/g, ''))) return undefined;
  const owner = path.findLast(({ type }) => type.startsWith('Class') && type !== 'ClassBody');
  const name = dottedName(child(owner, 'id'));
  const isBase = owner && (owner.abstract || /Base|Abstract|Interface/.test(name) || source.includes(`extends ${name} `));
  return isBase ? undefined : { form: 'not-implemented', message };
}

/** `void unused;` and logging do not make a function do its work. */
function isIdle(statement: Node): boolean {
  const expression = child(statement, 'expression');
  return (
    (expression?.operator === 'void' && child(expression, 'argument')?.type === 'Identifier') ||
    dottedName(expression).startsWith('console.')
  );
}

/** The variables that some statements declare and give a constant. */
function constantsDeclaredBy(statements: Node[]): Map<string, Constant[]> {
  const named = new Map<string, Constant[]>();
  for (const declarator of statements.flatMap((each) => children(each, 'declarations'))) {
    const [id, values] = [child(declarator, 'id'), constantsOf(child(declarator, 'init'), named)];
    if (id?.type === 'Identifier' && values) named.set(dottedName(id), values);
  }
  return named;
}

/** What a guard such as `if (!id) throw ...` or `if (!id) return [];` leaves with. */
function exitOf(statement: Node): Node | undefined {
  const [exit, ...rest] =
    statement.type === 'IfStatement' && !statement.alternate ? statementsOf(child(statement, 'consequent')) : [];
  return rest.length === 0 && /^(Throw|Return)Statement$/.test(exit?.type ?? '') ? exit : undefined;
}

/** A parameter that is handed back as it came, or as a copy. A function may be handed back that does so. */
function givesArgument(written: Node | undefined, fn: Node): boolean {
  const result = bare(written);
  if (isFunction(result)) {
    const [only, ...rest] = statementsOf(child(result, 'body'));
    return rest.length === 0 && givesArgument(only?.type === 'ReturnStatement' ? child(only, 'argument') : only, result);
  }
  const parts = [...children(result, 'properties'), ...children(result, 'elements')];
  const value = parts.length === 1 && parts[0]!.type === 'SpreadElement' ? child(parts[0], 'argument') : result;
  return value?.type === 'Identifier' && children(fn, 'params').map(dottedName).includes(dottedName(value));
}

export function hollowFunction(fn: Node, path: Path): Form[] {
  const [holder, body] = [path.at(-1), child(fn, 'body')];
  if (!body || nameOfFunction(fn, holder) === undefined || holder?.kind === 'constructor') return [];
  const named = constantsDeclaredBy(statementsOf(body));
  const isBlock = body.type === 'BlockStatement';
  const last = statementsOf(body).at(-1);
  const result = isBlock ? (last?.type === 'ReturnStatement' ? child(last, 'argument') : undefined) : body;
  const values = constantsOf(result, named);
  const isEmptyCollection = values?.length === 0 && /^(Array|Object|New)Expression$/.test(bare(result)?.type ?? '');
  // Before an empty result, a look-up and a guard do none of the work. Before `true` or nothing, they may be all of it.
  const onlyPrepares = (statement: Node): boolean => {
    const exit = exitOf(statement);
    if (statement.type === 'VariableDeclaration')
      return isEmptyCollection || children(statement, 'declarations').every((each) => named.has(dottedName(child(each, 'id'))));
    if (exit?.type === 'ReturnStatement') return result !== undefined && codeDigest(exit.argument) === codeDigest(result);
    return exit !== undefined && (isEmptyCollection || Boolean(values?.length));
  };
  const statements = statementsOf(body).filter((statement) => !isIdle(statement) && !onlyPrepares(statement));
  if (statements.length > 1 || (isBlock && statements.some(({ type }) => type !== 'ReturnStatement'))) return [];

  const isPassedBack = givesArgument(result, fn);
  if (!values && !isPassedBack) return [];
  const placeholder: Form = { form: 'placeholder', isWholeBody: true };
  if (statementsOf(body).some((each) => dottedName(child(each, 'expression')).startsWith('console.'))) return [placeholder];
  const isMethod = child(holder, 'key') !== undefined || /\bprototype\b|^\./.test(dottedName(child(holder, 'left')));
  const hasParameters = children(fn, 'params').length > 0;
  return [
    placeholder,
    { form: 'constant-function', values: values ?? [], hasParameters, isMethod, isPassedBack, isEmptyCollection },
  ];
}

/** Any function may be a stub by its own comments, or by a parameter that it never reads. */
export function workingFunction(fn: Node, path: Path): Form[] {
  if (!fn.body || nameOfFunction(fn, path.at(-1)) === undefined) return [];
  const used = namesIn([fn.body, children(fn, 'params').map((each) => each.right)]);
  const names = children(fn, 'params').map((each) => dottedName(child(each, 'left') ?? child(each, 'argument') ?? each));
  const position = names.length - 1;
  // One before the last may only hold a place, and an underscore says that it is meant.
  const isIgnored = /^[^_]/.test(names[position] ?? '') && !used.has(names[position]!) && !used.has('arguments');
  return [{ form: 'unfinished' }, ...(isIgnored ? [{ form: 'ignores-parameter', position } as const] : [])];
}

/** As in `const found = []; for (...) { ... } return found;`, where nothing else names `found`. */
export function neverFilled(fn: Node): Form | undefined {
  const statements = statementsOf(child(fn, 'body'));
  const result = statements.at(-1)?.type === 'ReturnStatement' ? bare(child(statements.at(-1), 'argument')) : undefined;
  if (result?.type !== 'Identifier') return undefined;
  const name = dottedName(result);
  const isEmpty = constantsDeclaredBy(statements)
    .get(name)
    ?.every((value) => value === '' || value === 0);
  if (!isEmpty || namesIn(fn.body).get(name) !== 2) return undefined;
  let [loops, returns] = [0, 0];
  walk(fn.body, (node) => {
    if (/^(For|While)\w*Statement$/.test(node.type) || dottedName(child(node, 'callee')).endsWith('.forEach')) loops++;
    if (node.type === 'ReturnStatement' || node.type === 'ThrowStatement') returns++;
    return !isFunction(node);
  });
  // With another way out, the variable is only the result for when nothing is found.
  return loops > 0 && returns === 1 ? { form: 'never-filled' } : undefined;
}

export const constantReturn = (node: Node): Form | undefined =>
  node.type === 'ReturnStatement' && constantsOf(child(node, 'argument'))
    ? { form: 'placeholder', isWholeBody: false }
    : undefined;
