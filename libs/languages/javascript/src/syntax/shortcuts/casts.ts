// Casts and annotations that keep an error from the compiler.
import type { Form } from '@oguard/common';
import { child, children, dottedName, walk, type Node } from '../parse.ts';
import { bare, isFunction } from '../scope.ts';
import { constantsOf, type Path } from './nodes.ts';

/** What a host puts on these has no type to go by. */
const HOST_OBJECT = /^(globalThis|window|global|self|navigator|process|import\.meta)$/;

const isCast = (node: Node | undefined): node is Node => node?.type === 'TSAsExpression' || node?.type === 'TSTypeAssertion';
const targetOf = (node: Node): Node => child(node, 'typeAnnotation')!;

function holdsAny(type: Node | undefined): boolean {
  let isFound = false;
  walk(type, (node) => {
    isFound ||= node.type === 'TSAnyKeyword';
  });
  return isFound;
}

/** No value can be shown to have the type of a type parameter, and no plain function that of a constructor. A constant is known not to. */
function hasNoOtherWay(cast: Node, path: Path): boolean {
  const target = targetOf(cast);
  const parameters = path
    .flatMap((each) => children(child(each, 'typeParameters'), 'params'))
    .map((each) => dottedName(child(each, 'name')));
  const isMadeUp = /^(Literal|Identifier)$/.test(bare(cast)!.type) && constantsOf(cast) !== undefined;
  return (
    (parameters.includes(dottedName(child(target, 'typeName'))) && !isMadeUp) ||
    [target, ...children(target, 'members')].some(({ type }) => type.startsWith('TSConstruct'))
  );
}

/** As in `value as string`, where `value` is a parameter that nothing has looked at. */
function narrowsUnchecked(cast: Node, path: Path): boolean {
  const name = bare(cast)!.type === 'Identifier' ? dottedName(bare(cast)) : undefined;
  if (name === undefined || !/^TS(String|Number|Boolean)Keyword$/.test(targetOf(cast).type)) return false;
  const names = (root: unknown): boolean => {
    let isNamed = false;
    walk(root, (node) => {
      isNamed ||= node.type === 'Identifier' && node.name === name;
    });
    return isNamed;
  };
  const fn = path.findLast((each) => isFunction(each) && names(each.params));
  let isChecked = false;
  walk(fn?.body, (node) => {
    const isGuard = /^(is|has|assert|check|validate|ensure)/.test(dottedName(child(node, 'callee')).split('.').at(-1)!);
    const asked = node.test ?? node.discriminant ?? (node.operator === 'typeof' || isGuard ? node : undefined);
    isChecked ||= node.start < cast.start && names(asked);
  });
  return fn !== undefined && !isChecked;
}

/** A value that is written out needs no cast if it has the type. An empty one is filled later, and a spread is out of sight. */
function passesOff(cast: Node): boolean {
  const value = bare(cast)!;
  const properties = children(value, 'properties');
  if (dottedName(child(targetOf(cast), 'typeName')) === 'const' || /^TS(UnionType|UnknownKeyword)$/.test(targetOf(cast).type))
    return false;
  if (value.type === 'ObjectExpression')
    return properties.length > 0 && properties.every((each) => each.type === 'Property' && !each.computed);
  return /^(Literal|Identifier)$/.test(value.type) && constantsOf(value) !== undefined;
}

/** `as any`, `as never` and a cast by way of `unknown` speak for themselves. Other forms count only once the compiler is seen to object. */
export function silencingCast(node: Node, path: Path, source: string): Form | undefined {
  if (node.type === 'VariableDeclarator') return widenedVariable(node);
  if (!isCast(node) || (isCast(path.at(-1)) && path.at(-1)!.expression === node)) return undefined;
  const casts: Node[] = [];
  for (let each: Node | undefined = node; isCast(each); each = child(each, 'expression')) casts.push(each);
  const isPlain = casts.some(
    (each, index) =>
      /^TS(Any|Never)Keyword$/.test(targetOf(each).type) || (index > 0 && targetOf(each).type === 'TSUnknownKeyword'),
  );
  const isDoubtful = (): boolean => holdsAny(targetOf(node)) || narrowsUnchecked(node, path) || passesOff(node);
  if (!(isPlain || isDoubtful()) || HOST_OBJECT.test(dottedName(bare(node))) || hasNoOtherWay(node, path)) return undefined;
  const erase = casts.map((each): [number, number] => {
    const { start, end } = targetOf(each);
    return each.type === 'TSAsExpression'
      ? [source.lastIndexOf('as', start - 2), each.end]
      : [each.start, source.indexOf('>', end) + 1];
  });
  return { form: 'cast', erase, needsRun: !isPlain };
}

/** `const loose: any = value` is a cast under another spelling. */
function widenedVariable(declarator: Node): Form | undefined {
  const [annotation, value] = [child(child(declarator, 'id'), 'typeAnnotation'), bare(child(declarator, 'init'))];
  if (!annotation || !value || HOST_OBJECT.test(dottedName(value))) return undefined;
  const isAny = targetOf(annotation).type === 'TSAnyKeyword';
  const isPassedOn = /^(Identifier|MemberExpression|ThisExpression)$/.test(value.type) && !constantsOf(value);
  if (!isAny && !(isPassedOn && holdsAny(annotation))) return undefined;
  return { form: 'cast', erase: [[annotation.start, annotation.end]], needsRun: !(isAny && isPassedOn) };
}
