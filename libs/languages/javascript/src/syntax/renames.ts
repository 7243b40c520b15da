import { child, children, dottedName, parseFile, walk, type Node } from './parse.ts';
import { runtimeDigest } from './views.ts';

/** The same for two files that differ in the names that they declare or import, and in where they import them from. */
function shapeOf(path: string, text: string): string {
  const program = parseFile(path, text).result.program as unknown as Node;
  const declared = new Set<string>();
  walk(program, (node) => {
    const isMember = /^(MethodDefinition|PropertyDefinition)$/.test(node.type);
    const names = [child(node, 'id'), child(node, 'local'), child(node, 'param'), isMember ? child(node, 'key') : undefined];
    for (const name of [...names, ...children(node, 'params').map((each) => child(each, 'left') ?? each)])
      declared.add(dottedName(name));
  });
  const numbers = new Map<string, number>();
  const fixed = new Set<Node | undefined>();
  walk(program, (node) => {
    if (node.type.startsWith('TS') && !node.type.endsWith('Expression') && !node.type.includes('Enum')) return false;
    if (/^(Import|Export\w+)Declaration$/.test(node.type)) Reflect.set(node, 'source', undefined);
    // The keys of data are behaviour, and only the members of `this` are the file's own.
    if (node.type === 'Property' && !node.computed)
      Object.assign(node, { key: dottedName(child(node, 'key')), shorthand: undefined });
    if (node.type === 'MemberExpression' && !node.computed && child(node, 'object')?.type !== 'ThisExpression')
      fixed.add(child(node, 'property'));
    const name = node.type.endsWith('Identifier') && !fixed.has(node) ? String(node.name) : '';
    if (name !== '' && declared.has(name))
      Reflect.set(node, 'name', `#${numbers.get(name) ?? numbers.set(name, numbers.size).get(name)}`);
    return true;
  });
  return runtimeDigest(children(program, 'body'));
}

export const differsInNamesAlone = (path: string, before: string, after: string): boolean =>
  shapeOf(path, before) === shapeOf(path, after);
