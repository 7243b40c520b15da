// Cuts a JavaScript file into parts, and lists the names that each one mentions.
import { identifiersIn, usedName, WHOLE_FILE, type Lines, type Part } from '@oguard/common';
import { baseName } from '@oguard/util';
import { declarationsIn, membersOf } from './outline.ts';
import { child, children, dottedName, isComponent, parseFile, walk, type Node } from './parse.ts';

const TEST = /^(it|test|describe|suite|context)\b(?!\.(before|after))/;
const SUITE = /^(describe|suite|context|test\.describe)\b/;

/** Undefined when it does not parse. */
export function javaScriptParts(path: string, text: string): Part[] | undefined {
  if (isComponent(path)) return [{ mentions: identifiersIn(text), names: ['default', baseName(path).split('.')[0]!] }];
  const { result, lineAt, error } = parseFile(path, text);
  if (error) return undefined;
  const body = children(result.program as unknown as Node, 'body');
  const declared = new Set(body.flatMap(declarationsIn).map(([name]) => name));
  const linesOf = (node: Node): Lines => [lineAt(node.start), lineAt(node.end)];

  const partsIn = (statement: Node, around: Lines): Part[] => {
    if (children(statement, 'specifiers').length > 0) return children(statement, 'specifiers').map(aliasIn);
    const declarations = declarationsIn(statement);
    if (declarations.length > 0) {
      const own = declarations.flatMap(declaredParts);
      const isDefault = statement.type === 'ExportDefaultDeclaration';
      return isDefault ? [...own, { names: ['default'], mentions: new Set([declarations[0]![0]]) }] : own;
    }
    const call = child(child(statement, 'expression'), 'argument') ?? child(statement, 'expression');
    const callee = dottedName(child(call, 'callee'));
    if (TEST.test(callee)) {
      // Its title is left out, which often holds a function's name.
      const given = children(call, 'arguments').slice(1);
      const inner = SUITE.test(callee) ? children(child(given.at(-1), 'body'), 'body') : [];
      const own = { mentions: mentionsIn([child(call, 'callee'), inner.length > 0 ? [] : given]), lines: linesOf(statement) };
      return [own, ...inner.flatMap((each) => partsIn(each, own.lines))];
    }
    // `app.get('/', handler)` is a part of `app`.
    const owner = callee.split('.')[0]!;
    if (around === WHOLE_FILE && declared.has(owner)) return [{ mentions: mentionsIn(statement), names: [owner] }];
    // At the top of a module, a condition mostly asks whether it is the program, which it is not under test.
    if (statement.type === 'IfStatement' || holdsTest(statement))
      return [{ mentions: mentionsIn(statement), lines: linesOf(statement) }];
    return [{ mentions: mentionsIn(statement), lines: around }];
  };
  return body.flatMap((statement) => partsIn(statement, WHOLE_FILE));
}

/** `import { a as b }`, `import b from` and `export { a as b }` each make `b` lead to `a`. */
function aliasIn(specifier: Node): Part {
  const [local, exported] = [dottedName(child(specifier, 'local')), child(specifier, 'exported')];
  if (exported) return { names: [dottedName(exported)], mentions: new Set([local]) };
  return { names: [local], mentions: new Set([dottedName(child(specifier, 'imported')) || 'default']) };
}

function declaredParts([name, node]: [string, Node]): Part[] {
  const value = child(node, 'init') ?? child(child(node, 'expression'), 'right');
  if (name === 'module.exports' && value?.type === 'ObjectExpression')
    return children(value, 'properties').map((each) => ({ names: [dottedName(child(each, 'key'))], mentions: mentionsIn(each) }));
  if (name === '(pattern)') {
    const properties = children(child(node, 'id'), 'properties');
    return (properties.length > 0 ? properties : [child(node, 'id')]).map((each) => ({
      names: [...mentionsIn(each)],
      mentions: mentionsIn([child(each, 'key'), value]),
    }));
  }
  if (dottedName(value) === 'require()') return [{ names: [name], mentions: new Set(['default']) }];
  return membersOf([name, node]).map(([symbol, member]) => ({ names: [usedName(symbol)], mentions: mentionsIn(member) }));
}

/** Strings count too, as in `math['times']`. */
function mentionsIn(root: unknown): Set<string> {
  const names = new Set<string>();
  walk(root, ({ name, value }) => {
    for (const each of [name, value]) if (typeof each === 'string') names.add(each);
  });
  return names;
}

function holdsTest(statement: Node): boolean {
  let found = false;
  walk(statement, (node) => void (found ||= node.type === 'CallExpression' && TEST.test(dottedName(child(node, 'callee')))));
  return found;
}
