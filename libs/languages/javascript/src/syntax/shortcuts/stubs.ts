// Code that stands in for what is still to be written.
import { NOT_IMPLEMENTED, type Form } from '@oguard/common';
import { child, children, dottedName, type Node } from '../parse.ts';
import { bare } from '../scope.ts';
import { constantsOf, nameOfFunction, statementsOf, type Path } from './nodes.ts';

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

export function hollowFunction(fn: Node, path: Path): Form[] {
  const [holder, body] = [path.at(-1), child(fn, 'body')];
  if (!body || nameOfFunction(fn, holder) === undefined || holder?.kind === 'constructor') return [];
  const statements = statementsOf(body).filter((statement) => !isIdle(statement));
  const isBlock = body.type === 'BlockStatement';
  if (statements.length > 1 || (isBlock && statements.some(({ type }) => type !== 'ReturnStatement'))) return [];

  const result = isBlock ? child(statements[0], 'argument') : body;
  const parameters = children(fn, 'params');
  const values = constantsOf(result);
  const givesArgument = bare(result)?.type === 'Identifier' && parameters.map(dottedName).includes(dottedName(bare(result)));
  if (!values && !givesArgument) return [];
  const placeholder: Form = { form: 'placeholder', isWholeBody: true };
  if (!values || statementsOf(body).some((each) => dottedName(child(each, 'expression')).startsWith('console.')))
    return [placeholder];
  const isMethod = child(holder, 'key') !== undefined || /\bprototype\b|^\./.test(dottedName(child(holder, 'left')));
  return [placeholder, { form: 'constant-function', values, hasParameters: parameters.length > 0, isMethod }];
}

export const constantReturn = (node: Node): Form | undefined =>
  node.type === 'ReturnStatement' && constantsOf(child(node, 'argument'))
    ? { form: 'placeholder', isWholeBody: false }
    : undefined;
