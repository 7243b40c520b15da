// Three views of a syntax tree, each blind to something: layout, types, or function bodies.
import { digest } from '@oguard/util';
import { child, children, dottedName, isNode, walk, type Node } from './parse.ts';

type View = (holder: Node, field: string, value: unknown) => unknown;

function digestThrough(root: unknown, view: View): string {
  return digest(
    JSON.stringify(root, function (this: Node, field, value: unknown) {
      if (field === 'start' || field === 'end' || (field === 'raw' && this.type === 'Literal')) return undefined;
      return typeof value === 'bigint' ? String(value) : view(this, field, value);
    }),
  );
}

export const codeDigest = (root: unknown): string => digestThrough(root, (_holder, _field, value) => value);

export const TYPE_FIELDS = new Set([
  'typeAnnotation',
  'returnType',
  'typeParameters',
  'typeArguments',
  'superTypeArguments',
  'implements',
  'accessibility',
  'readonly',
  'definite',
  'abstract',
  'override',
]);
const TYPE_NODES = /^TS(InterfaceDeclaration|TypeAliasDeclaration|DeclareFunction|IndexSignature|Abstract\w+)$/;
const TYPE_WRAPPERS = /^TS(AsExpression|SatisfiesExpression|NonNullExpression|TypeAssertion|InstantiationExpression)$/;

export function isErased(node: unknown): boolean {
  if (!isNode(node)) return false;
  if (TYPE_NODES.test(node.type) || node.declare === true || node.importKind === 'type' || node.exportKind === 'type')
    return true;
  const specifiers = children(node, 'specifiers');
  if (specifiers.length > 0) return specifiers.every(isErased);
  return child(node, 'value')?.type === 'TSEmptyBodyFunctionExpression' || isErased(node.declaration);
}

/** The same for two trees that emit the same JavaScript. */
export const runtimeDigest = (root: unknown): string =>
  digestThrough(root, (holder, field, value) => {
    if (TYPE_FIELDS.has(field) || (field === 'optional' && !/^(Member|Call)Expression$/.test(holder.type))) return undefined;
    if (Array.isArray(value)) return value.filter((item) => !isErased(item)) as unknown[];
    let inner = value;
    while (isNode(inner) && TYPE_WRAPPERS.test(inner.type)) inner = inner.expression;
    return inner;
  });

export const isFunction = (node: Node): boolean =>
  /^(FunctionDeclaration|FunctionExpression|ArrowFunctionExpression)$/.test(node.type);

/**
 * The same for two trees that a consumer's type checker cannot tell apart. A body counts when a type is inferred from it.
 * `names` is given each name in what counts.
 */
export function declarationDigest(root: unknown, names?: Set<string>): string {
  const telling = new Set<unknown>();
  walk(root, (node) => {
    // A field with neither type nor value takes its type from the constructor.
    const members = node.type === 'ClassBody' ? children(node, 'body') : [];
    if (members.some((member) => member.type === 'PropertyDefinition' && !member.typeAnnotation && !member.value)) {
      telling.add(members.find((member) => member.kind === 'constructor' && child(member, 'value')?.body)?.value);
    }
  });
  return digestThrough(root, (holder, field, value) => {
    if (field === 'name' && typeof value === 'string') names?.add(value);
    if (field !== 'body' || !isFunction(holder) || telling.has(holder)) return value;
    return holder.returnType || returnsVoid(holder) ? undefined : value;
  });
}

function returnsVoid(fn: Node): boolean {
  if (fn.generator || child(fn, 'body')?.type !== 'BlockStatement') return false;
  let [valued, bare, mayNotEnd] = [false, false, false];
  walk(fn.body, (node) => {
    if (node.type === 'ReturnStatement') [valued, bare] = [valued || node.argument !== null, true];
    if (
      /^(Throw|While|DoWhile|For)Statement$/.test(node.type) ||
      /(exit|abort|fail|never|unreachable|throw\w*|assert)\(\)$/i.test(dottedName(node))
    )
      mayNotEnd = true;
    return !isFunction(node);
  });
  // A function expression that cannot end returns `never`.
  return !valued && (bare || !mayNotEnd || fn.type === 'FunctionDeclaration');
}
