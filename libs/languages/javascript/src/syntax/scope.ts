// What a name means at a place in a file, as far as declarations alone can tell.
import { child, children, dottedName, type Node } from './parse.ts';

export type Binding = { specifier: string; name: string } | { value: Node; key?: string; scope: Scope } | { parameter: true };

export const isFunction = (node: Node | undefined): node is Node & { type: `${string}Function${string}` } =>
  /^(ArrowFunctionExpression|Function(Expression|Declaration))$/.test(node?.type ?? '');

/** An expression without `as`, `satisfies`, `await` and their like. */
export function bare(node: Node | undefined): Node | undefined {
  if (node?.type === 'AwaitExpression') return bare(child(node, 'argument'));
  return /^(TS(As|Satisfies|NonNull|Instantiation)Expression|TSTypeAssertion|ChainExpression)$/.test(node?.type ?? '')
    ? bare(child(node, 'expression'))
    : node;
}

export class Scope {
  private readonly bindings = new Map<string, Binding>();

  /** `node` is a program, a block or a function. */
  constructor(
    node: Node,
    private readonly outer?: Scope,
  ) {
    for (const parameter of children(node, 'params')) {
      for (const name of [parameter, ...children(parameter, 'properties').map((each) => child(each, 'value'))])
        this.bindings.set(dottedName(name), { parameter: true });
    }
    for (const statement of Array.isArray(node.body) ? children(node, 'body') : [])
      this.declare(child(statement, 'declaration') ?? statement);
  }

  get(name: string): Binding | undefined {
    return this.bindings.get(name) ?? this.outer?.get(name);
  }

  get imports(): [local: string, specifier: string, name: string][] {
    return [...this.bindings].flatMap(([local, binding]) =>
      'specifier' in binding ? [[local, binding.specifier, binding.name] as const] : [],
    ) as [string, string, string][];
  }

  /** The expression that a name stands for. */
  resolve(written: Node | undefined, depth = 0): Node | undefined {
    const node = bare(written);
    const binding = node?.type === 'Identifier' && depth < 10 ? this.get(dottedName(node)) : undefined;
    return binding && 'value' in binding && binding.key === undefined ? binding.scope.resolve(binding.value, depth + 1) : node;
  }

  /** Undefined unless the condition is the same in every run. */
  truthOf(written: Node | undefined, depth = 0): boolean | undefined {
    const node = this.resolve(written);
    if (depth > 10) return undefined;
    if (node?.type === 'Literal') return Boolean(node.value);
    if (node?.type === 'TemplateLiteral') return true;
    if (node?.type === 'UnaryExpression' && node.operator === '!') {
      const inner = this.truthOf(child(node, 'argument'), depth + 1);
      return inner === undefined ? undefined : !inner;
    }
    if (node?.type !== 'LogicalExpression') return undefined;
    const sides = ['left', 'right'].map((side) => this.truthOf(child(node, side), depth + 1));
    const decisive = node.operator !== '&&';
    return sides.includes(decisive) ? decisive : sides.includes(undefined) ? undefined : !decisive;
  }

  private declare(statement: Node): void {
    // `declare const it` only gives a global its type.
    if (statement.declare) return;
    if (statement.type === 'FunctionDeclaration')
      this.bindings.set(dottedName(child(statement, 'id')), { value: statement, scope: this });
    for (const each of statement.type === 'ImportDeclaration' ? children(statement, 'specifiers') : []) {
      const name =
        each.type === 'ImportSpecifier'
          ? dottedName(child(each, 'imported'))
          : each.type === 'ImportDefaultSpecifier'
            ? 'default'
            : '*';
      this.bindings.set(dottedName(child(each, 'local')), { specifier: dottedName(child(statement, 'source')), name });
    }
    for (const declarator of children(statement, 'declarations')) {
      const value = bare(child(declarator, 'init'));
      const id = child(declarator, 'id');
      const loaded =
        value?.type === 'ImportExpression'
          ? child(value, 'source')
          : dottedName(value) === 'require()'
            ? children(value, 'arguments')[0]
            : undefined;
      const names =
        id?.type === 'ObjectPattern'
          ? children(id, 'properties').map((each) => [child(each, 'value'), dottedName(child(each, 'key'))] as const)
          : [[id, undefined] as const];
      // A variable that holds a plain value may be given another.
      const varies = statement.kind !== 'const' && value?.type === 'Literal';
      for (const [local, key] of names) {
        this.bindings.set(
          dottedName(local),
          loaded
            ? { specifier: dottedName(loaded), name: key ?? '*' }
            : value && !varies
              ? { value, key, scope: this }
              : { parameter: true },
        );
      }
    }
  }
}
