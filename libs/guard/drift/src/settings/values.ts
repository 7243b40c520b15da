// Reads a tool's configuration without running it, whether it is JSON, YAML or code.
import { child, children, dottedName, isNode, parseFile, Scope, type Node } from '@oguard/javascript';
import { isCode, shallowJson } from '@oguard/util';

export interface Setting {
  file: string;
  /** The keys that lead to it, its own last. Lists and calls on the way are looked through. */
  path: string[];
  /** What only a run could tell is undefined. */
  value: unknown;
  /** The objects that hold it, innermost last. */
  holders: Record<string, unknown>[];
  line: number;
}

export const stringsIn = (value: unknown): string[] => [value].flat(3).filter((each) => typeof each === 'string');

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Every key of every object in a file. Undefined when the file does not parse. */
export async function readSettings(file: string, text: string): Promise<Setting[] | undefined> {
  const isYaml = !isCode(file) && !/^\s*[{/]/.test(text);
  const yaml = isYaml ? (await import('./yaml.ts')).asJson(file, text) : undefined;
  if (isYaml && !yaml) return undefined;
  const source = yaml?.json ?? (isCode(file) ? text : shallowJson(file, text));
  const parsed = isCode(file) ? parseFile(file, source) : parseFile('settings.js', `(${source}\n)`);
  if (parsed.error) return undefined;
  const program = parsed.result.program as unknown as Node;
  const scope = new Scope(program);
  const settings: Setting[] = [];
  const lineOf = (node: Node, path: string[]): number => yaml?.lineOf(path) ?? parsed.lineAt(node.start);

  const visit = (node: Node, path: string[], holders: Setting['holders']): void => {
    if (dottedName(node) === 'globalIgnores()')
      settings.push({
        file,
        path: ['ignores'],
        value: evaluate(children(node, 'arguments')[0], scope),
        holders: [{}],
        line: lineOf(node, ['ignores']),
      });
    const inner = node.type === 'ObjectExpression' ? [...holders, evaluate(node, scope) as Record<string, unknown>] : holders;
    const key = node.type === 'Property' ? keyOf(node) : undefined;
    if (key !== undefined)
      settings.push({
        file,
        path: [...path, key],
        value: evaluate(child(node, 'value'), scope),
        holders,
        line: lineOf(node, [...path, key]),
      });
    // A name that stands for an object is read where it is used, so that its keys have their full path.
    const meant = node.type === 'Identifier' && path.length > 0 && path.length < 12 ? scope.resolve(node) : undefined;
    if (meant && /^(Object|Array)Expression$/.test(meant.type)) visit(meant, path, holders);
    const below = key === undefined ? Object.values(node).flat() : [node.value];
    for (const each of below.filter(isNode)) visit(each, key === undefined ? path : [...path, key], inner);
  };
  visit(program, [], []);
  return settings;
}

const keyOf = (property: Node): string => {
  const key = child(property, 'key');
  return key?.type === 'Literal' ? String(key.value) : dottedName(key);
};

function evaluate(written: Node | undefined, scope: Scope, depth = 0): unknown {
  const node = depth < 20 ? scope.resolve(written) : undefined;
  const inner = (each: Node | undefined): unknown => evaluate(each, scope, depth + 1);
  switch (node?.type) {
    case 'Literal':
      return node.value;
    case 'TemplateLiteral':
      return children(node, 'expressions').length === 0
        ? (children(node, 'quasis')[0]!.value as { cooked: string }).cooked
        : undefined;
    case 'UnaryExpression':
      return node.operator === '-' ? -Number(inner(child(node, 'argument'))) : undefined;
    case 'ArrayExpression':
      return children(node, 'elements').flatMap((each) =>
        each.type === 'SpreadElement' ? inner(child(each, 'argument')) : [inner(each)],
      );
    case 'ObjectExpression':
      return Object.fromEntries(
        children(node, 'properties').flatMap((each) =>
          each.type === 'SpreadElement'
            ? Object.entries(inner(child(each, 'argument')) ?? {})
            : [[keyOf(each), inner(child(each, 'value'))]],
        ),
      );
    default:
      return undefined;
  }
}
