// What a test file sets up for the others in its process, as far as its text shows.
import { child, children, dottedName, parseFile, walk, type Node } from '../parse.ts';
import { bare, isFunction, Scope } from '../scope.ts';
import { codeDigest } from '../views.ts';
import { declarerOf } from './declarations.ts';

/** What a test file does, as it loads, for the other files too. */
export interface LoadEffects {
  declaresTests: boolean;
  /** It has a hook outside any suite, or it is a helper that does more than export. */
  servesAll: boolean;
  /** A digest of each statement that sets up something global, such as a plugin of Chai's. */
  settings: string[];
}

const GLOBALS =
  /^(global|globalThis|window|process|console|Array|BigInt|Buffer|Date|Error|Function|Intl|JSON|Map|Math|Number|Object|Promise|RegExp|Set|String)$/;
const SETS_UP = /(^|\.)(use|should|config|useFakeTimers|disableNetConnect|chdir)\(\)/;
const MUTATES = /\.(set|add|push|unshift|splice|delete|clear|pop|shift|sort|reverse)\(\)$/;
const DEFINES = /^(Object|Reflect)\.(assign|definePropert(y|ies)|set|freeze)\(\)$/;
const HOOK_KEY = /^(before|after)(Each)?$/;

const programOf = (path: string, text: string): Node => parseFile(path, text).result.program as unknown as Node;
const rootOf = (node: Node | undefined): string => dottedName(bare(node)).split(/[.(]/)[0]! || innerRootOf(bare(node));
/** `(global as any).x` has no dotted name. */
const innerRootOf = (node: Node | undefined): string => (node?.type === 'MemberExpression' ? rootOf(child(node, 'object')) : '');

function specifierOf(node: Node): string | undefined {
  if (node.type === 'ImportDeclaration') return dottedName(child(node, 'source'));
  const isRequire = node.type === 'CallExpression' && dottedName(child(node, 'callee')) === 'require';
  return isRequire ? dottedName(children(node, 'arguments')[0]) : undefined;
}

/** What a node assigns to, deletes or changes in place. */
function targetOf(node: Node): Node | undefined {
  if (node.type === 'AssignmentExpression') return child(node, 'left');
  if (node.type === 'UpdateExpression' || node.operator === 'delete') return child(node, 'argument');
  if (node.type !== 'CallExpression') return undefined;
  const name = dottedName(node);
  if (DEFINES.test(name)) return children(node, 'arguments')[0];
  // `request(app).get('/').set(...)` changes only what that call made.
  return MUTATES.test(name) && !name.slice(0, -2).includes('()') ? child(child(node, 'callee'), 'object') : undefined;
}

/** Whether a node changes a global, or something that the file imports. */
function writesOutside(node: Node, scope: Scope): boolean {
  const target = targetOf(node);
  if (!target || dottedName(target) === 'process.exitCode') return false;
  const root = rootOf(target);
  const binding = scope.get(root);
  if (!binding) return GLOBALS.test(root) || dottedName(target).startsWith('require.');
  return 'specifier' in binding || ('value' in binding && rootOf(binding.value) === 'require');
}

const isHook = (node: Node | undefined, scope: Scope): boolean =>
  node?.type === 'CallExpression' && declarerOf(child(node, 'callee'), scope)?.kind === 'hook';

/** Whether a node, or one below it, is as wanted. With `asItLoads`, functions are passed over. */
function holds(root: Node, isWanted: (node: Node) => boolean, asItLoads = false): boolean {
  let found = false;
  walk(root, (node) => {
    found ||= isWanted(node);
    return !found && !(asItLoads && isFunction(node));
  });
  return found;
}

const isExport = (node: Node | undefined): boolean =>
  node?.type === 'AssignmentExpression' && /^(module|exports)$/.test(rootOf(child(node, 'left')));

/** In Mocha's `exports` interface, a hook is a key of what the file exports. */
function exportsHook(node: Node | undefined): boolean {
  if (!isExport(node)) return false;
  const keys = children(bare(child(node, 'right')), 'properties').map((each) => dottedName(child(each, 'key')));
  return [...keys, dottedName(child(child(node, 'left'), 'property'))].some((key) => HOOK_KEY.test(key));
}

export function loadEffectsOf(path: string, text: string): LoadEffects {
  const program = programOf(path, text);
  const scope = new Scope(program);
  const statements = children(program, 'body');
  const isTest = (node: Node): boolean =>
    node.type === 'CallExpression' && /^(test|suite)$/.test(declarerOf(child(node, 'callee'), scope)?.kind ?? '');
  const isBareImport = (statement: Node): boolean =>
    statement.type === 'ImportDeclaration'
      ? children(statement, 'specifiers').length === 0
      : dottedName(child(statement, 'expression')) === 'require()';
  const setsUp = (node: Node): boolean =>
    writesOutside(node, scope) ||
    /^(should|chai\/register-.+)$/.test(specifierOf(node) ?? '') ||
    (node.type === 'CallExpression' &&
      SETS_UP.test(dottedName(node)) &&
      (/^(require|process)$/.test(rootOf(node)) || 'specifier' in (scope.get(rootOf(node)) ?? {})));
  const acts = (statement: Node): boolean =>
    !statement.type.endsWith('Declaration') && !statement.directive && !isExport(child(statement, 'expression'));

  const declaresTests = holds(program, isTest);
  const settings = statements.filter((each) => isBareImport(each) || holds(each, setsUp, true));
  const hasRootHook = holds(program, (node) => isHook(node, scope) || exportsHook(node), true);
  return {
    declaresTests,
    servesAll: hasRootHook || (!declaresTests && (settings.length > 0 || statements.some(acts))),
    settings: settings.map((each) => codeDigest(each)),
  };
}
