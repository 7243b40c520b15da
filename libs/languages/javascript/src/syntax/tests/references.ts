// Each use of a name in a file, and what is done with it there.
import { child, children, isNode, walk, type Node } from '../parse.ts';

export interface Reference {
  name: string;
  /** The name with the members that are taken from it, up to the first call. */
  chain: Node;
  /** The node that the chain stands in. */
  holder: Node;
  /** `instanceof`, `typeof` and `extends` count as calls: they hand the value to nobody. */
  use: 'call' | 'write' | 'read';
}

const TYPES = /^(typeAnnotation|returnType|typeParameters|typeArguments|superTypeArguments|implements)$/;
const NO_VALUES = /^(ImportDeclaration|MetaProperty|TS(Interface|TypeAlias)Declaration|(Break|Continue)Statement)$/;
const WRAPPERS = /^(ChainExpression|TS(As|Satisfies|NonNull)Expression|TSTypeAssertion)$/;
const PATTERNS = /^(ArrayPattern|ObjectPattern|RestElement)$/;

/** In any scope of it. */
export function namesDeclaredIn(program: Node): Set<string> {
  const names = new Set<string>();
  walk(program, (node) => {
    const patterns = [child(node, 'id'), child(node, 'param'), child(node, 'local'), children(node, 'params')];
    walk(patterns, (each) => {
      if (each.type === 'Identifier') names.add(String(each.name));
    });
  });
  return names;
}

export function referencesIn(program: Node): Reference[] {
  const found: Reference[] = [];
  const visit = (node: Node, above: Node[]): void => {
    if (node.type === 'Identifier') return void found.push(referenceAt(node, above));
    if (NO_VALUES.test(node.type)) return;
    for (const [field, value] of Object.entries(node))
      if (!TYPES.test(field) && !isOnlyName(node, field))
        for (const inner of [value].flat().filter(isNode)) visit(inner, [node, ...above]);
  };
  visit(program, []);
  return found;
}

function isOnlyName(node: Node, field: string): boolean {
  if (field === 'key' || field === 'property') return node.computed !== true;
  return /^(id|label|exported)$/.test(field) || (field === 'local' && node.type === 'ExportSpecifier');
}

/** `above` begins with its parent. */
function referenceAt(identifier: Node, above: Node[]): Reference {
  const name = String(identifier.name);
  let [chain, depth] = [identifier, 0];
  while (above[depth]!.object === chain || WRAPPERS.test(above[depth]!.type)) chain = above[depth++]!;
  const [holder, outer] = [above[depth]!, above[depth + 1]];
  if (holder.callee === chain) return { name, chain: holder, holder: outer!, use: 'call' };
  const isInPattern = [holder, holder.type === 'Property' ? outer! : holder].some(({ type }) => PATTERNS.test(type));
  const isTarget = holder.left === chain && /^(Assignment|For(In|Of))/.test(holder.type);
  if (isTarget || isInPattern || holder.type === 'UpdateExpression' || holder.operator === 'delete')
    return { name, chain, holder, use: 'write' };
  const isAsked = holder.operator === 'typeof' || holder.operator === 'instanceof' || holder.superClass === chain;
  return { name, chain, holder, use: isAsked ? 'call' : 'read' };
}
