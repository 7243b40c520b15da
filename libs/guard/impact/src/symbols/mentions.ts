// Which names each part of a file mentions. That is enough to guess which tests lead to a function, without running them.
import { child, children, dottedName, isComponent, isParsed, parseFile, walk, type Node } from '@oguard/javascript';
import { baseName, languageOf } from '@oguard/util';
import { declarationsIn, membersOf } from './outline.ts';

export interface Part {
  mentions: ReadonlySet<string>;
  /** The names by which other code uses it. */
  names?: string[];
  /** For a part with no name, such as a test or a hook: the tests between these lines run it. */
  lines?: Lines;
}

type Lines = [first: number, last: number];

const WHOLE_FILE: Lines = [0, Infinity];
const TEST = /^(it|test|describe|suite|context)\b(?!\.(before|after))/;
const SUITE = /^(describe|suite|context|test\.describe)\b/;

/** The name by which a symbol of an outline is used. A constructor is called through its class. */
export function usedName(symbol: string): string {
  if (symbol === 'module.exports') return 'default';
  const steps = symbol.split('.');
  return steps.findLast((step) => !/^(constructor|static|__\w+__)$/.test(step)) ?? symbol;
}

/** Undefined for a file that cannot be read in this way. */
export function partsOf(path: string, text: string): Part[] | undefined {
  if (!isParsed(text)) return undefined;
  if (languageOf(path)) return languageOf(path) === 'python' ? pythonParts(text) : undefined;
  if (isComponent(path)) return [{ mentions: wordsIn(text), names: ['default', baseName(path).split('.')[0]!] }];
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

const wordsIn = (text: string): Set<string> => new Set(text.match(/[\p{L}_$][\p{L}\d_$]*/gu));

/** Cut at each function, class and top-level statement. A fixture is found by its name, as pytest finds it. */
function pythonParts(text: string): Part[] {
  let [line, owner] = [1, ''];
  return text.split(/^(?<!^[ \t]*@.*\n)(?=[^\s)\]}#]|(?: {1,4}|\t)(?:@|(?:async )?def ))/m).flatMap((piece): Part[] => {
    const first = line;
    line += piece.split('\n').length - 1;
    if (/^(import|from) /.test(piece))
      return Array.from(piece.matchAll(/(\w+) as (\w+)/g), ([, name, alias]) => ({
        names: [alias!],
        mentions: new Set([name!]),
      }));
    const [, kind, name = /^(\w+) *[:=]/.exec(piece)?.[1]] = /^\s*(?:async )?(def|class) (\w+)/m.exec(piece) ?? [];
    if (kind === 'class') owner = name!;
    const mentions = wordsIn(piece);
    if (name?.startsWith('test') || piece.startsWith('if ')) return [{ mentions, lines: [first, line - 1] }];
    const runsUnasked = name === undefined || /^set_?up/i.test(name) || mentions.has('autouse');
    return [runsUnasked ? { mentions, lines: WHOLE_FILE } : { mentions, names: [usedName(`${owner}.${name}`)] }];
  });
}
