// Code that is not worth breaking, or not worth a finding when no test runs it.
import { child, children, dottedName, type Node } from '../syntax/parse.ts';
import { bare } from '../syntax/scope.ts';

const LOGGER = /(^|\.)_?(console|log|logs|logger|logging|debug|trace|tracer|metrics|telemetry)\./i;
const LOG_FUNCTION = /(^|\.)_?(log|debug|debuglog|trace|warn|warning|deprecate|emitWarning|log(Debug|Info|Warn|Warning|Error))$/;
/** Whatever it is called, a value with these methods is data. */
const DATA_METHOD =
  /\.(map|flatMap|filter|reduce|forEach|find\w*|some|every|includes|slice|sort|toSorted|join|concat|at|get|has)$/;
/** These pass an error on, as `throw` does. */
const ERROR_EXITS = /(^|\.)(reject|next|cb|callback|done|exit|onError|fail|abort|destroy|invariant|assert\w*|unreachable)$/;
/** Giving a named constant, such as a cap, is a decision of its own. */
const CONSTANT_NAME = /^(?!(EMPTY|NO|NONE|NOOP|NULL)(_|$))[A-Z][A-Z\d_]+$/;

function callIn(written: Node | undefined): Node | undefined {
  const node = bare(written);
  if (node?.type === 'AwaitExpression' || node?.operator === 'void') return callIn(child(node, 'argument'));
  if (node?.type === 'ChainExpression') return callIn(child(node, 'expression'));
  return node?.type === 'CallExpression' ? node : undefined;
}

const calleeOf = (node: Node | undefined): string => dottedName(child(callIn(node), 'callee'));

export function isLogging(expression: Node | undefined): boolean {
  const name = calleeOf(expression);
  // A tracer is handed the work that it measures.
  const holdsWork = children(callIn(expression), 'arguments').some((each) => child(each, 'body')?.type === 'BlockStatement');
  if (name.startsWith('Math.') || DATA_METHOD.test(name) || holdsWork) return false;
  return LOGGER.test(name) || LOG_FUNCTION.test(name) || name === 'process.stderr.write';
}

/** A value that says "nothing", or that is passed on as it came. */
function isPlainValue(written: Node | undefined): boolean {
  const node = bare(written);
  if (!node || node.type === 'ThisExpression') return true;
  if (node.type === 'Identifier') return !CONSTANT_NAME.test(dottedName(node));
  if (node.type === 'Literal') return node.value === null || node.value === false || node.value === '';
  const items = node.type === 'ArrayExpression' ? 'elements' : node.type === 'ObjectExpression' ? 'properties' : undefined;
  return items !== undefined && children(node, items).length === 0;
}

/** Whether a statement or an arm only throws, logs, leaves, sets a flag, or gives an empty value. */
export function isMinor(node: Node): boolean {
  if (/^(Throw|Break|Continue)Statement$/.test(node.type)) return true;
  const value = node.type === 'ReturnStatement' ? child(node, 'argument') : (child(node, 'expression') ?? node);
  const setsExitCode = dottedName(child(value, 'left')) === 'process.exitCode';
  const isOwnFlag = child(value, 'left')?.type === 'Identifier' || child(value, 'left')?.computed === true;
  const setsFlag = value?.operator === '=' && isOwnFlag && typeof child(value, 'right')!.value === 'boolean';
  return isPlainValue(value) || setsFlag || isLogging(value) || ERROR_EXITS.test(calleeOf(value)) || setsExitCode;
}

/** Whether a statement only makes the error that its block ends by throwing: it declares a name, or fills in the error. */
export function leadsToThrow(node: Node, holder: Node): boolean {
  const statements = holder.type === 'SwitchCase' ? holder.consequent : holder.body;
  const last = Array.isArray(statements) ? (statements.at(-1) as Node) : undefined;
  if (last?.type !== 'ThrowStatement') return false;
  const target = dottedName(child(child(node, 'expression'), 'left'));
  return node.type === 'VariableDeclaration' || target.startsWith(`${dottedName(child(last, 'argument'))}.`);
}

const TEST_ENVIRONMENT =
  /\b(NODE_ENV|VITEST\w*|JEST_WORKER_ID|NODE_TEST_CONTEXT|env\.MODE|(is|in)Test(ing|Env\w*)?|IS_TEST\w*)\b/;

/** Turned round, such an expression may send the tests to a real database or service. */
export const asksIfTesting = (text: string): boolean => TEST_ENVIRONMENT.test(text);

/** What loads a module. Bundlers and runners read these from the text, so they must stay as they are. */
export function isWiring(written: Node | undefined): boolean {
  const node = bare(written);
  if (node?.type === 'MemberExpression') return isWiring(child(node, 'object'));
  if (node?.type === 'AwaitExpression') return isWiring(child(node, 'argument'));
  if (node?.type === 'ImportExpression') return true;
  if (node?.type === 'NewExpression') return children(node, 'arguments').some((each) => dottedName(each) === 'import.meta.url');
  return node?.type === 'CallExpression' && /^(require|import\.meta\.(glob|resolve))\b/.test(dottedName(child(node, 'callee')));
}

/** An assignment to CommonJS exports, whose names Node reads from the text. */
export const isExport = (node: Node | undefined): boolean =>
  node?.type === 'AssignmentExpression' && /^(module\.exports|exports)(\.[^.]+)?$/.test(dottedName(child(node, 'left')));
