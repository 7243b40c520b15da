// The text that makes a function tell the experiment how it is called. Every line stays where it was.
import type { Wrap } from '../../breaks/wraps.ts';
import { child, children, dottedName, walk, type Node } from '../../syntax/parse.ts';
import { bare, isFunction, Scope } from '../../syntax/scope.ts';
import { isClass, type Declared } from './declarations.ts';

const lacksRest = (pattern: Node): boolean => children(pattern, 'properties').at(-1)?.type !== 'RestElement';
const restOf = (pattern: Node): string => `...__og${pattern.start}`;

/** An expression for the value that a parameter was given. */
function givenTo(pattern: Node | undefined): string {
  if (pattern?.type === 'AssignmentPattern') return givenTo(child(pattern, 'left'));
  if (pattern?.type === 'RestElement') return `...${givenTo(child(pattern, 'argument'))}`;
  if (pattern?.type === 'ArrayPattern') return `[${(pattern.elements as (Node | undefined)[]).map(givenTo).join(', ')}]`;
  if (pattern?.type !== 'ObjectPattern') return dottedName(pattern ?? undefined) || 'undefined';
  const fields = children(pattern, 'properties').flatMap((each) => {
    if (each.type === 'RestElement') return givenTo(each);
    return each.computed ? [] : `${JSON.stringify(dottedName(child(each, 'key')))}: ${givenTo(child(each, 'value'))}`;
  });
  return `{ ${[...fields, ...(lacksRest(pattern) ? [restOf(pattern)] : [])].join(', ')} }`;
}

/** An arrow function has no `arguments`, so each of its patterns is made to keep the fields that it does not name. */
function restsFor(node: Node, source: string): Wrap[] {
  const wraps: Wrap[] = [];
  const visit = (pattern: Node | undefined): void => {
    if (pattern?.type === 'ObjectPattern' && lacksRest(pattern)) {
      const last = children(pattern, 'properties').at(-1);
      const comma = last && /^\s*,/.exec(source.slice(last.end, pattern.end))?.[0];
      const start = last ? last.end + (comma?.length ?? 0) : pattern.start + 1;
      wraps.push({ start, end: start, open: `${last && !comma ? ',' : ''} ${restOf(pattern)}`, close: '' });
    }
    for (const each of [...children(pattern, 'properties'), ...children(pattern, 'elements')])
      visit(child(each, 'value') ?? each);
    if (pattern?.type === 'AssignmentPattern') visit(child(pattern, 'left'));
  };
  if (node.type === 'ArrowFunctionExpression') children(node, 'params').forEach(visit);
  return wraps;
}

const argumentsOf = (node: Node): string =>
  node.type === 'ArrowFunctionExpression' ? `[${children(node, 'params').map(givenTo).join(', ')}]` : 'arguments';

/** Evaluates `call` as a function starts. With `keeps`, the code in the function knows its value as `__ogs`. */
function atStart(node: Node, call: string, keeps = false, atEnd = ''): Wrap {
  const body = child(node, 'body')!;
  if (body.type !== 'BlockStatement') {
    const [open, close] = keeps ? ['((__ogs) => (', `))(${call})`] : [`(${call}, `, ')'];
    return { start: body.start, end: body.end, open, close };
  }
  const start = children(body, 'body').findLast(({ directive }) => directive)?.end ?? body.start + 1;
  return { start, end: body.end - 1, open: `; ${keeps ? 'const __ogs = ' : ''}${call}; `, close: atEnd };
}

/** Makes a changed function tell the cell that it is entered. */
export const markOf = (index: number, node: Node): Wrap => atStart(node, `__ogEnter(${index})`);

interface StepTaker {
  name: string;
  node: Node;
  isGetter?: boolean;
}

const stepsOf = (holder: string, takers: StepTaker[], source: string): Wrap[] =>
  takers.flatMap(({ name, node, isGetter }) => [
    atStart(node, `__ogr('step', ${holder}, ${JSON.stringify(name)}${isGetter ? '' : `, ${argumentsOf(node)}`})`),
    ...restsFor(node, source),
  ]);

/** The functions that a factory returns, alone or in an object. */
function returnedBy(node: Node): StepTaker[] {
  const body = child(node, 'body')!;
  const isBlock = body.type === 'BlockStatement';
  if (!isBlock && node.async) return [];
  const returned = isBlock ? [] : [body];
  walk(isBlock ? body : [], (each) => {
    if (each.type === 'ReturnStatement' && each.argument) returned.push(child(each, 'argument')!);
    return !isFunction(each);
  });
  const scope = new Scope(body);
  const steps = new Map<Node, StepTaker>();
  for (const value of returned.map((each) => scope.resolve(each))) {
    if (isFunction(value)) steps.set(value, { name: '', node: value });
    for (const property of children(value, 'properties').filter((each) => !each.computed && each.kind !== 'set')) {
      const [name, inner] = [dottedName(child(property, 'key')), scope.resolve(child(property, 'value'))];
      if (isFunction(inner)) steps.set(inner, { name, node: inner, isGetter: property.kind === 'get' });
    }
  }
  return [...steps.values()];
}

function constructorOf(id: number, { callable, name }: Declared, members: Declared[]): Wrap {
  const call = `__ogr('call', ${id}, arguments)`;
  const made = (scene: string): string => `__ogr('made', ${scene}, this, ${JSON.stringify(name)})`;
  if (!isClass(callable)) return atStart(callable!, made(call));
  const own = members.find(({ kind }) => kind === 'constructor');
  // In a subclass there is no `this` before `super` has run.
  if (own) return atStart(own.callable!, call, true, `; ${made('__ogs')}; `);
  const start = child(callable, 'body')!.start + 1;
  const text = `constructor(...given) { ${bare(child(callable, 'superClass')) ? 'super(...given); ' : ''}${made(call)}; }`;
  return { start, end: start, open: text, close: '' };
}

/** A class, or a function with methods on its prototype. */
export const isConstructor = ({ callable }: Declared, members: Declared[]): boolean =>
  isClass(callable) || (callable?.type !== 'ArrowFunctionExpression' && members.some(({ kind }) => kind === 'method'));

export function recordersOf(id: number, declared: Declared, members: Declared[], source: string): Wrap[] {
  const node = declared.callable!;
  if (!isConstructor(declared, members)) {
    const steps = stepsOf('__ogs', returnedBy(node), source);
    return [atStart(node, `__ogr('call', ${id}, ${argumentsOf(node)})`, steps.length > 0), ...restsFor(node, source), ...steps];
  }
  const methods = members.filter(({ kind, callable }) => (kind === 'method' || kind === 'get') && callable!.body);
  return [
    constructorOf(id, declared, members),
    ...stepsOf(
      'this',
      methods.map(({ key, callable, kind }) => ({ name: key!, node: callable!, isGetter: kind === 'get' })),
      source,
    ),
  ];
}
