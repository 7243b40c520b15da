import { child, children, dottedName, parseFile, walk, type Node } from './parse.ts';

/** The line ranges of the tests in a file that use an import with one of the given names. */
export function testsUsing(path: string, text: string, names: ReadonlySet<string>): [number, number][] {
  const { result, lineAt } = parseFile(path, text);
  const locals = new Set<string>();
  const namespaces = new Set<string>();
  const tests: Node[] = [];
  const bind = (imported: Node | undefined, local: Node | undefined): void => {
    if (names.has(dottedName(imported))) locals.add(dottedName(local));
    else namespaces.add(dottedName(local));
  };
  walk(result.program, (node) => {
    if (/^Import\w*Specifier$/.test(node.type)) bind(child(node, 'imported'), child(node, 'local'));
    const value = child(child(node, 'init'), 'argument') ?? child(node, 'init');
    if (node.type === 'VariableDeclarator' && (value?.type === 'ImportExpression' || dottedName(value) === 'require()')) {
      bind(undefined, child(node, 'id'));
      for (const property of children(child(node, 'id'), 'properties')) bind(child(property, 'key'), child(property, 'value'));
    }
    if (node.type === 'CallExpression' && /^(it|test)\b/.test(dottedName(child(node, 'callee')))) tests.push(node);
  });
  const uses = (test: Node): boolean => {
    let found = false;
    walk(test, (node) => {
      if (node.type === 'Identifier') found ||= locals.has(dottedName(node));
      if (node.type === 'MemberExpression')
        found ||= namespaces.has(dottedName(child(node, 'object'))) && names.has(dottedName(child(node, 'property')));
    });
    return found;
  };
  return tests.filter(uses).map((test) => [lineAt(test.start), lineAt(test.end)]);
}
