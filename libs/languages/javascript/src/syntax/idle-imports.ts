// Tells an import that a file uses from one that only stands there.
import { child, children, dottedName, isComponent, parseFile, walk, type Node } from './parse.ts';

/** The nodes of a statement that import a name: `import { name }`, or `const { name } = require(...)`. */
function importsOf(statement: Node, name: string): { node: Node; local: string }[] {
  const specifiers = statement.type === 'ImportDeclaration' ? children(statement, 'specifiers') : [];
  const properties = children(statement, 'declarations')
    .filter((each) => dottedName(child(each, 'init')) === 'require()')
    .flatMap((each) => children(child(each, 'id'), 'properties'));
  return [...specifiers, ...properties]
    .filter((node) => dottedName(child(node, 'imported') ?? child(node, 'key')) === name)
    .map((node) => ({ node, local: dottedName(child(node, 'local') ?? child(node, 'value')) }));
}

/** Whether a file imports a name, and no other code of it has that name. */
export function onlyImports(path: string, text: string, name: string): boolean {
  // A component's markup may use it.
  if (isComponent(path)) return false;
  const { result, error } = parseFile(path, text);
  const imports = error ? [] : children(result.program as unknown as Node, 'body').flatMap((each) => importsOf(each, name));
  if (imports.length === 0 || imports.some(({ local }) => local === '')) return false;
  const names = new Set<unknown>([name, ...imports.map(({ local }) => local)]);
  let isUsed = false;
  walk(result.program, (node) => {
    if (imports.some((each) => each.node === node)) return false;
    isUsed ||= names.has(node.name ?? node.value);
    return !isUsed;
  });
  return !isUsed;
}

/** Whether the import on a line gives names to a module or its parts, and the file uses none of them. */
export function importsInVain(path: string, text: string, line: number): boolean {
  if (isComponent(path)) return false;
  const { result, error, lineAt } = parseFile(path, text);
  const statements = error ? [] : children(result.program as unknown as Node, 'body');
  const statement = statements.find(({ start, end }) => lineAt(start) <= line && line <= lineAt(end));
  const loaded = children(statement, 'declarations').filter((each) => dottedName(child(each, 'init')).startsWith('require()'));
  const names = new Set<unknown>();
  walk([statement?.type === 'ImportDeclaration' && statement.specifiers, loaded.map(({ id }) => id)], (node) => {
    if (node.type === 'Identifier') names.add(node.name);
  });
  let isUsed = false;
  walk(result.program, (node) => {
    isUsed ||= node !== statement && names.has(node.name);
    return node !== statement && !isUsed;
  });
  return names.size > 0 && !isUsed;
}
