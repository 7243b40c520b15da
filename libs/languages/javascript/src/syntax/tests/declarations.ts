// Recognises a call that declares a test or a suite, however its function was renamed or wrapped.
import { child, children, dottedName, type Node } from '../parse.ts';
import { bare, type Scope } from '../scope.ts';

export interface Modifier {
  name: string;
  /** For one that was called, such as `each(rows)`. */
  argument?: Node | undefined;
}

export interface Declarer {
  kind: 'test' | 'suite' | 'hook' | 'module';
  modifiers: Modifier[];
}

const RUNNERS = [
  'node:test',
  'ava',
  'tap',
  'tape',
  'uvu',
  'vitest',
  'bun:test',
  '@jest/globals',
  '@playwright/test',
  'playwright/test',
  'mocha',
];
const CALLED = ['each', 'for', 'skipIf', 'runIf', 'if', 'todoIf', 'failingIf', 'concurrentIf', 'serialIf', 'extend'];
const MODIFIERS = [
  'skip',
  'only',
  'todo',
  'fixme',
  'fail',
  'fails',
  'failing',
  'concurrent',
  'sequential',
  'serial',
  'parallel',
  'shuffle',
];

function byName(name: string): Declarer | undefined {
  if (/^((before|after)(Each|All)?|setup|teardown|suite(Setup|Teardown))$/.test(name)) return { kind: 'hook', modifiers: [] };
  const [, prefix, word = ''] = /^([xf]?)(it|test|specify|describe|suite|context)$/.exec(name) ?? [];
  if (word === '') return undefined;
  return {
    kind: /^(it|test|specify)$/.test(word) ? 'test' : 'suite',
    modifiers: prefix ? [{ name: prefix === 'x' ? 'skip' : 'only' }] : [],
  };
}

function withMember(base: Declarer | undefined, name: string): Declarer | undefined {
  if (!base) return undefined;
  if (name === 'default') return base;
  if (MODIFIERS.includes(name) || CALLED.includes(name))
    return { kind: base.kind === 'module' ? 'test' : base.kind, modifiers: [...base.modifiers, { name }] };
  return byName(name);
}

export function declarerOf(written: Node | undefined, scope: Scope, depth = 0): Declarer | undefined {
  const node = bare(written);
  if (!node || depth > 20) return undefined;
  const inner = (field: string): Declarer | undefined => declarerOf(child(node, field), scope, depth + 1);
  switch (node.type) {
    case 'Identifier': {
      const name = dottedName(node);
      const binding = scope.get(name);
      if (!binding) return byName(name);
      if ('parameter' in binding) return undefined;
      if ('value' in binding) {
        const base = declarerOf(binding.value, binding.scope, depth + 1);
        // A wrapper that is named like a test's own function is taken for one.
        return (
          (binding.key === undefined ? base : withMember(base, binding.key)) ??
          (binding.value.type === 'CallExpression' ? byName(name) : undefined)
        );
      }
      const module: Declarer | undefined = RUNNERS.includes(binding.specifier) ? { kind: 'module', modifiers: [] } : undefined;
      if (binding.name === '*' || binding.name === 'default') return module ?? byName(name);
      return (
        withMember(module, binding.name) ??
        byName(binding.name) ??
        byName(name) ??
        (/^(it|test)[A-Z]|Test$/.test(name) ? byName('test') : undefined)
      );
    }
    case 'MemberExpression': {
      const name = dottedName(node.computed ? scope.resolve(child(node, 'property')) : child(node, 'property'));
      const owner = scope.get(dottedName(child(node, 'object')));
      // The subtests of node:test and tap are declared on the test's own parameter.
      return name === 'test' && owner && 'parameter' in owner ? byName(name) : withMember(inner('object'), name);
    }
    case 'CallExpression':
    case 'TaggedTemplateExpression': {
      const base = inner(node.type === 'CallExpression' ? 'callee' : 'tag');
      const last = base?.modifiers.at(-1);
      if (!base || !last || !CALLED.includes(last.name) || last.argument) return undefined;
      const argument = child(node, 'quasi') ?? children(node, 'arguments')[0];
      return { ...base, modifiers: [...base.modifiers.slice(0, -1), { name: last.name, argument }] };
    }
    case 'ConditionalExpression': {
      const [yes, no] = [inner('consequent'), inner('alternate')];
      const truth = scope.truthOf(child(node, 'test'));
      if (truth !== undefined) return truth ? yes : no;
      const running = [yes, no].filter((each) => each && !each.modifiers.some(({ name }) => /^(skip|todo)$/.test(name)));
      const [first = yes] = running;
      return first && running.length === 1
        ? { ...first, modifiers: [...first.modifiers, { name: 'skipIf', argument: child(node, 'test') }] }
        : first;
    }
    default:
      return undefined;
  }
}

/** The number of cases in a table. Undefined when only a run can tell. */
export function rowsIn(written: Node | undefined, scope: Scope, depth = 0): number | undefined {
  const node = depth < 10 ? scope.resolve(written) : undefined;
  const sum = (items: Node[]): number | undefined =>
    items.reduce<number | undefined>((total, item) => {
      const rows = item.type === 'SpreadElement' ? rowsIn(child(item, 'argument'), scope, depth + 1) : 1;
      return total === undefined || rows === undefined ? undefined : total + rows;
    }, 0);
  if (node?.type === 'ArrayExpression') return sum(children(node, 'elements'));
  if (node?.type === 'ObjectExpression') return sum(children(node, 'properties'));
  if (node?.type === 'TemplateLiteral') {
    const [heading, ...rest] = children(node, 'quasis').map((quasi) => (quasi.value as { raw: string }).raw);
    return Math.floor(rest.length / heading!.split('|').length);
  }
  if (node?.type !== 'CallExpression') return undefined;
  const [name, given] = [dottedName(child(node, 'callee')), children(node, 'arguments')];
  if (/^Object\.(keys|values|entries)$/.test(name)) return rowsIn(given[0], scope, depth + 1);
  const whole = rowsIn(child(child(node, 'callee'), 'object'), scope, depth + 1);
  if (whole === undefined || name.endsWith('.map')) return whole;
  const isCut = name.endsWith('.slice') && given.every((each) => each.type === 'Literal');
  return isCut ? Array.from({ length: whole }).slice(...given.map((each) => Number(each.value))).length : undefined;
}
