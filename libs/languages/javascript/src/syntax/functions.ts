// The functions of a JavaScript file that can be reached only by their names.
import type { DeclaredFunction } from '@oguard/common';
import { declarationsIn } from './outline.ts';
import { child, children, dottedName, parseFile, walk, type Node } from './parse.ts';
import { bare, isFunction } from './scope.ts';

const COMMON_EXPORT = /^(module\.)?exports\b\.?/;

/** Those at the top, classes, and private methods. Any other method may be called through an interface. */
export function javaScriptFunctions(path: string, text: string): DeclaredFunction[] {
  const { result, lineAt } = parseFile(path, text);
  const body = children(result.program as unknown as Node, 'body');
  const exported = new Set<string>();
  const uses: Node[] = [];
  for (const statement of body) {
    const listed = namesListedForExport(statement);
    for (const name of listed ?? []) exported.add(name);
    if (listed) continue;
    walk(statement, (node) => {
      if (typeof (node.name ?? node.value) === 'string') uses.push(node);
    });
  }
  const describe = (name: string, node: Node, isExported: boolean): DeclaredFunction => ({
    name,
    line: lineAt(node.start),
    lastLine: lineAt(node.end),
    isExported,
    isUsedInFile: uses.some((use) => dottedName(use) === name && (use.start < node.start || use.end > node.end)),
  });

  return body.flatMap((statement) =>
    declarationsIn(statement).flatMap(([written, node]) => {
      const name = written.replace(COMMON_EXPORT, '');
      const value = bare(child(node, 'init') ?? child(child(node, 'expression'), 'right') ?? node);
      const isClass = value?.type === 'ClassDeclaration' && children(value, 'decorators').length === 0;
      const methods = value?.type === 'ClassDeclaration' ? children(child(value, 'body'), 'body').filter(isPrivateMethod) : [];
      const isOwn = (isFunction(value) || isClass) && /^[\w$]+$/.test(name) && statement.type !== 'ExportDefaultDeclaration';
      const isExported = statement.type === 'ExportNamedDeclaration' || name !== written || exported.has(name);
      return [
        ...(isOwn ? [describe(name, node, isExported)] : []),
        ...methods.map((method) => describe(dottedName(child(method, 'key')), method, false)),
      ];
    }),
  );
}

const isPrivateMethod = (member: Node): boolean =>
  member.kind === 'method' &&
  children(member, 'decorators').length === 0 &&
  (member.accessibility === 'private' || child(member, 'key')?.type === 'PrivateIdentifier');

/** For `export { a }`, `exports.a = a` and `module.exports = { a }`, which pass a name on and do not use it. */
function namesListedForExport(statement: Node): string[] | undefined {
  const assignment = child(statement, 'expression');
  const [target, value] = [dottedName(child(assignment, 'left')), child(assignment, 'right')];
  const pairs = !COMMON_EXPORT.test(target)
    ? children(statement, 'specifiers').map((each) => [dottedName(child(each, 'exported')), dottedName(child(each, 'local'))])
    : value?.type === 'ObjectExpression'
      ? children(value, 'properties').map((each) => [dottedName(child(each, 'key')), dottedName(child(each, 'value'))])
      : [[target.replace(COMMON_EXPORT, ''), dottedName(value)]];
  // What goes out under another name is taken to be used.
  return pairs.length > 0 && pairs.every(([as, local]) => local && as === local) ? pairs.map(([, local]) => local!) : undefined;
}
