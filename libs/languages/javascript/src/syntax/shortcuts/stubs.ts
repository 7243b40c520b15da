// Code that stands in for what is still to be written.
import { NOT_IMPLEMENTED, type Constant, type Form } from '@oguard/common';
import { child, children, dottedName, walk, type Node } from '../parse.ts';
import { bare, isFunction } from '../scope.ts';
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

export function hollowFunction(fn: Node, path: Path): Form[] {
  const [holder, body] = [path.at(-1), child(fn, 'body')];
  if (!body || nameOfFunction(fn, holder) === undefined || holder?.kind === 'constructor') return [];
  const named = constantsDeclaredBy(statementsOf(body));
  const onlyNamesConstants = (statement: Node): boolean =>
    statement.type === 'VariableDeclaration' &&
    children(statement, 'declarations').every((each) => named.has(dottedName(child(each, 'id'))));
  const statements = statementsOf(body).filter((statement) => !isIdle(statement) && !onlyNamesConstants(statement));
  const isBlock = body.type === 'BlockStatement';
  if (statements.length > 1 || (isBlock && statements.some(({ type }) => type !== 'ReturnStatement'))) return [];

  const result = isBlock ? child(statements[0], 'argument') : body;
  const parameters = children(fn, 'params');
  const values = constantsOf(result, named);
  const givesArgument = bare(result)?.type === 'Identifier' && parameters.map(dottedName).includes(dottedName(bare(result)));
  if (!values && !givesArgument) return [];
  const placeholder: Form = { form: 'placeholder', isWholeBody: true };
  if (!values || statementsOf(body).some((each) => dottedName(child(each, 'expression')).startsWith('console.')))
    return [placeholder];
  const isMethod = child(holder, 'key') !== undefined || /\bprototype\b|^\./.test(dottedName(child(holder, 'left')));
  return [placeholder, { form: 'constant-function', values, hasParameters: parameters.length > 0, isMethod }];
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
