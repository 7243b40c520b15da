// The places in a source file where one small change can be made, by the function that holds them.
import { parseSync } from 'oxc-parser';

const FUNCTIONS = new Set(['FunctionDeclaration', 'FunctionExpression', 'ArrowFunctionExpression']);
const SWAPS = {
  equality: { '===': '!==', '!==': '===', '==': '!=', '!=': '==' },
  boundary: { '<': '<=', '<=': '<', '>': '>=', '>=': '>' },
  arithmetic: { '+': '-', '-': '+', '*': '/', '/': '*' },
  logic: { '&&': '||', '||': '&&' },
};

/** In `text`, `$&` stands for what is replaced. */
const change = (operator, { start, end }, text) => ({ operator, start, end, text });
const isBranch = (node) => node.type === 'IfStatement' || node.type === 'ConditionalExpression';

export function faultsAt(node, source) {
  if (isBranch(node)) return [change('negation', node.test, '!($&)')];
  if (node.type === 'BinaryExpression' || node.type === 'LogicalExpression') {
    const start = source.indexOf(node.operator, node.left.end);
    return Object.entries(SWAPS)
      .filter(([, swaps]) => node.operator in swaps)
      .map(([name, swaps]) => change(name, { start, end: start + node.operator.length }, swaps[node.operator]));
  }
  if (node.type === 'Literal' && typeof node.value === 'boolean') return [change('boolean', node, `${!node.value}`)];
  if (node.type === 'Literal' && typeof node.value === 'number') return [change('number', node, `${node.value + 1}`)];
  if (node.type === 'ExpressionStatement' && !node.directive && node.expression.callee?.type !== 'Super')
    return [change('deletion', node, '{}')];
  return [];
}

/** Changes the emitted code, and nothing that it does. */
export const harmlessAt = (node) => (isBranch(node) ? [change('double negation', node.test, '!!($&)')] : []);

/** One list for each function in whose own body `changesAt` finds something. */
export function changesByFunction(file, source, changesAt) {
  const functions = [];
  const visit = (node, changes) => {
    // Types emit nothing, and a fault in a `while` loop or a loop's header tends to hang the suite instead of failing it.
    if (/^TS(?!As|NonNull|Satisfies|Module)|WhileStatement$/.test(node.type)) return;
    if (FUNCTIONS.has(node.type)) {
      functions.push([]);
      return node.body && visit(node.body, functions.at(-1));
    }
    changes?.push(...changesAt(node, source));
    const children = node.type === 'ForStatement' ? [node.body] : Object.values(node).flat();
    for (const child of children) if (typeof child?.type === 'string') visit(child, changes);
  };
  visit(parseSync(file, source).program);
  return functions.filter((changes) => changes.length > 0);
}

export const mutated = (source, { start, end, text }) =>
  source.slice(0, start) + text.replace('$&', () => source.slice(start, end)) + source.slice(end);
