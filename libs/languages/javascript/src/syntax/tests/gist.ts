// What a test does, apart from how it is worded.
import { digest } from '@oguard/util';
import { child, children, dottedName, walk, type Node } from '../parse.ts';
import { isFunction } from '../scope.ts';

const EQUALITY = /^(toBe|to(Strict)?Equal|(deep)?(strict)?equal|eql)$/i;

function usesIn(root: unknown, name: string, properties: ReadonlySet<unknown>): number {
  let count = 0;
  walk(root, (node) => {
    if (node.type === 'Identifier' && node.name === name && !properties.has(node)) count++;
  });
  return count;
}

/**
 * The same for two tests that differ only in the names of their variables, in the kind of equality that they assert, in the
 * messages of their assertions, or in a variable that only the next statement reads.
 */
export function gistOf(body: Node): string {
  const own: string[] = [];
  const properties = new Set<unknown>();
  walk(body, (node) => {
    if (!node.computed && !node.shorthand) properties.add(node.property ?? node.key);
    if (node.type === 'VariableDeclarator') own.push(dottedName(child(node, 'id')));
    if (isFunction(node)) own.push(...children(node, 'params').map(dottedName));
  });

  const statements = body.type === 'BlockStatement' ? children(body, 'body') : [body];
  const inlined = new Map<string, Node>();
  const steps = statements.filter((statement, index) => {
    const [declarator, ...others] = children(statement, 'declarations');
    const [name, value] = [dottedName(child(declarator, 'id')), child(declarator, 'init')];
    const isPassedOn = usesIn(body, name, properties) === 2 && usesIn(statements[index + 1], name, properties) === 1;
    if (!value || others.length > 0 || !isPassedOn) return true;
    inlined.set(name, value);
    return false;
  });

  const variables = own.filter((name) => !inlined.has(name));
  const terms: unknown[] = [];
  const note = (node: Node): boolean => {
    const name = node.type === 'Identifier' ? dottedName(node) : undefined;
    if (name !== undefined && properties.has(node)) terms.push(EQUALITY.test(name) ? 'equal' : name);
    else if (name !== undefined && inlined.has(name)) walk(inlined.get(name), note);
    else if (name !== undefined) terms.push(variables.includes(name) ? variables.indexOf(name) : name);
    else if (node.type === 'Literal') terms.push([node.regex ?? String(node.value), typeof node.value]);
    else if (node.type === 'TemplateElement') terms.push(node.value);
    else if (node.type !== 'ExpressionStatement') terms.push(node.operator ?? node.type, children(node, 'elements').length);
    if (!EQUALITY.test(dottedName(child(child(node, 'callee'), 'property')))) return true;
    walk([node.callee, ...children(node, 'arguments').slice(0, 2)], note);
    return false;
  };
  walk(steps, note);
  return digest(JSON.stringify(terms));
}
