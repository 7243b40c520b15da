// The places in a source file where one small change can be made, by the function or declaration that holds them.
import { parseSync } from 'oxc-parser';

const FUNCTIONS = new Set(['FunctionDeclaration', 'FunctionExpression', 'ArrowFunctionExpression']);
/** Types emit nothing, and a fault in a `while` loop tends to hang the suite instead of failing it. */
const SKIPPED = /^TS(?!As|NonNull|Satisfies|Module)|WhileStatement$|^Import|^ExportAll|^JSXAttribute/;
const SWAPS = {
  equality: { '===': '!==', '!==': '===', '==': '!=', '!=': '==' },
  boundary: { '<': '<=', '<=': '<', '>': '>=', '>=': '>' },
  arithmetic: { '+': '-', '-': '+', '*': '/', '/': '*' },
  logic: { '&&': '||', '||': '&&' },
};
const MIRRORS = { '===': '===', '!==': '!==', '<': '>', '<=': '>=', '>': '<', '>=': '<=' };
/** It fits any type, so that a test has to find the fault. */
const NOTHING = 'undefined as never';

/** In `text`, `$&` stands for what is replaced. */
const change = (operator, { start, end }, text) => ({ operator, start, end, text });
const isBranch = (node) => node.type === 'IfStatement' || node.type === 'ConditionalExpression';
const isLiteral = (node, type) => node.type === 'Literal' && typeof node.value === type;
const isPlain = (node) => node.type === 'Identifier' || node.type === 'Literal';
const isValue = (node) => Boolean(node) && !FUNCTIONS.has(node.type);

function operatorFaults(node, source) {
  const start = source.indexOf(node.operator, node.left.end);
  return Object.entries(SWAPS)
    .filter(([, swaps]) => node.operator in swaps)
    .map(([name, swaps]) => change(name, { start, end: start + node.operator.length }, swaps[node.operator]));
}

export function faultsAt(node, { source, parent, inBody }) {
  if (isBranch(node))
    return [
      change('negation', node.test, '!($&)'),
      change('always', node.test, 'Boolean(1)'),
      change('never', node.test, 'Boolean(0)'),
    ];
  if (node.type === 'BinaryExpression' || node.type === 'LogicalExpression') return operatorFaults(node, source);
  if (isLiteral(node, 'boolean')) return [change('boolean', node, `${!node.value}`)];
  if (isLiteral(node, 'number')) return [change('number', node, `${node.value + 1}`)];
  // At the top of a file, a string that is handed to a call is mostly a label that nothing reads.
  if (isLiteral(node, 'string') && (inBody || parent.type !== 'CallExpression')) return [change('string', node, "'other'")];
  if (node.regex) return [change('pattern', node, '/^$/')];
  if (node.type === 'ExpressionStatement' && node.expression.callee?.type !== 'Super') return [change('deletion', node, '{}')];
  if (node.type === 'ReturnStatement' && node.argument) return [change('result', node.argument, NOTHING)];
  if (inBody) return [];
  if (node.type === 'ArrayExpression' && node.elements.length > 0) return [change('emptied', node, '[]')];
  const value = { VariableDeclarator: node.init, PropertyDefinition: node.value }[node.type];
  return isValue(value) && value.type !== 'Literal' ? [change('value', value, NOTHING)] : [];
}

/** Each changes the emitted code, and neither what it does nor its types. */
export function harmlessAt(node, { source, parent, inBody }) {
  const text = ({ start, end }) => source.slice(start, end);
  if (isBranch(node)) return [change('double negation', node.test, '!!($&)')];
  if (node.type === 'BinaryExpression' && node.operator in MIRRORS && isPlain(node.left) && isPlain(node.right))
    return [change('mirrored', node, `${text(node.right)} ${MIRRORS[node.operator]} ${text(node.left)}`)];
  // `typeof x === 'string'` narrows a type only as it is written, and `as const` takes only a literal.
  if (node.type === 'Literal' && /^(Binary|Unary|TSAs)Expression$/.test(parent.type)) return [];
  if (isLiteral(node, 'boolean')) return [change('negated opposite', node, `!${!node.value}`)];
  if (isLiteral(node, 'number')) return [change('unary plus', node, '+$&')];
  if (isLiteral(node, 'string') && /^[\w :!-]*$/.test(node.value)) return [change('template', node, `\`${node.value}\``)];
  if (node.regex && !inBody) return [change('copied pattern', node, 'new RegExp($&)')];
  if (!inBody) return [];
  const passedOn = (value) => (isValue(value) ? [change('sequence', value, '(void 0, $&)')] : []);
  if (node.type === 'VariableDeclarator')
    return /^(Call|Await|Conditional)Expression$/.test(node.init?.type) ? passedOn(node.init) : [];
  if (node.type === 'ReturnStatement') return [change('block', node, '{ $& }'), ...passedOn(node.argument)];
  if (node.type !== 'ExpressionStatement' || node.expression.callee?.type === 'Super') return [];
  return [
    change('block', node, '{ $& }'),
    ...(node.expression.type === 'AwaitExpression' ? passedOn(node.expression.argument) : []),
  ];
}

/** For a repository with too few constants to rewrite. */
export const addition = (source) =>
  change('addition', { start: source.length, end: source.length }, `\nexport const spare${source.length} = () => 1;\n`);

function childrenOf(node) {
  if (node.type === 'ForStatement') return [node.body];
  // A key and the path of a module are names, and no values.
  return Object.entries(node).flatMap(([field, child]) => (field === 'key' || field === 'source' ? [] : child));
}

/** `body` has a list for each function in whose own body `changesAt` finds something, and `outside` one for each declaration. */
export function changesIn(file, source, changesAt) {
  const lists = { body: [], outside: [] };
  const newList = (place) => lists[place][lists[place].push([]) - 1];
  const visit = (node, parent, changes, inBody) => {
    if (SKIPPED.test(node.type) || node.directive) return;
    if (FUNCTIONS.has(node.type)) return node.body && visit(node.body, node, newList('body'), true);
    const isDeclaration = !inBody && ['Program', 'ClassBody', 'TSModuleBlock'].includes(parent.type);
    const own = isDeclaration ? newList('outside') : changes;
    own.push(...changesAt(node, { source, parent, inBody }));
    for (const child of childrenOf(node)) if (typeof child?.type === 'string') visit(child, node, own, inBody);
  };
  const { program } = parseSync(file, source);
  for (const statement of program.body) visit(statement, program, [], false);
  const filled = (list) => list.length > 0;
  return { body: lists.body.filter(filled), outside: lists.outside.filter(filled) };
}

export const mutated = (source, { start, end, text }) =>
  source.slice(0, start) + text.replace('$&', () => source.slice(start, end)) + source.slice(end);
