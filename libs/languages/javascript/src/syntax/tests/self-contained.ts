// Shows that a file can neither change nor see what other test files do in its process. Whatever is not known to be so, is not.
import { child, children, dottedName, isNode, isParsed, parseFile, walk, type Node } from '../parse.ts';
import { bare, isFunction, Scope } from '../scope.ts';
import { namesDeclaredIn, referencesIn, type Reference } from './references.ts';

/** These hold nothing between calls, unless code writes to them. Files on disk are shared under every runner. */
const PLAIN_MODULE = /^(\.\.?(\/.*)?|(node:)?(assert(\/strict)?|fs(\/promises)?|path|url|os)|chai|mocha|bun:test)$/;
const PLAIN_GLOBAL =
  /^(Array|BigInt|Boolean|Buffer|Date|Intl|JSON|Map|Math|Number|Object|Promise|RegExp|Set|String|URL|URLSearchParams|WeakMap|WeakSet|console|process|parseInt|parseFloat|isNaN|isFinite|(en|de)codeURI(Component)?|structuredClone|require|describe|context|suite|it|specify|test|expect|assert|(before|after)(Each|All)?|setup|teardown)$/;
const CONSTANT = /^(undefined|NaN|Infinity|arguments|__dirname|__filename|Number|String|Boolean|\w*Error)$/;
const CONSTANT_MEMBER = /^(process\.(env\.\w+|platform|pid)|(Math|Number)\.[A-Z_\d]+|path\.sep)$/;
/** Each of these reaches something that every file has. */
const COMMON_PART = /^(prototype|__proto__|constructor|getPrototypeOf|should)$/;
const SETS_UP = /^process\.(?!cwd\(\)$)|^require\.|(^|\.)(use|extend|mock|spyOn|setSystemTime|setDefaultTimeout|jest|vi)\b/;

/** False if it may change a global or a package, or use one that another file can change. */
export function keepsToItself(path: string, text: string): boolean {
  const { result, error } = parseFile(path, text);
  if (error || !isParsed(text)) return false;
  const program = result.program as unknown as Node;
  const declared = namesDeclaredIn(program);
  const imported = new Map(new Scope(program).imports.map(([local, specifier, name]) => [local, { specifier, name }]));

  const isHarmless = ({ name, chain, use, holder }: Reference): boolean => {
    const words = dottedName(chain);
    const from = imported.get(name);
    if (!from && declared.has(name) && !PLAIN_GLOBAL.test(name)) return true;
    if (/^(module|exports)$/.test(name)) return isExportIn(program, holder);
    if (use === 'write') return false;
    if (from?.specifier.startsWith('.')) return use === 'call' || words !== name || !/^(\*|default)$/.test(from.name);
    if (use === 'read') return CONSTANT.test(words) || CONSTANT_MEMBER.test(words);
    if (words === 'require()') return holder.type === 'VariableDeclarator' && isAtTop(program, holder);
    const called = from && from.name !== '*' ? words.replace(name, from.name) : words;
    return (from !== undefined || PLAIN_GLOBAL.test(name) || CONSTANT.test(name)) && !SETS_UP.test(called);
  };
  return !holds(program, reachesOut) && referencesIn(program).every(isHarmless);
}

/** Whether the tests that import it may meet in it. Functions and plain constants keep nothing. */
export function mayKeepState(path: string, text: string): boolean {
  const program = parseFile(path, text).result.program as unknown as Node;
  const scope = new Scope(program);
  const writesToTop = ({ name, use }: Reference): boolean => use === 'write' && scope.get(name) !== undefined;
  const usesThis = (node: Node): boolean => node.type === 'ThisExpression';
  const keeps = (statement: Node): boolean => {
    const node = child(statement, 'declaration') ?? child(statement, 'expression') ?? statement;
    if (node.type === 'ClassDeclaration')
      return children(child(node, 'body'), 'body').some((member) => member.static === true || member.type === 'StaticBlock');
    if (/^(Import|Export|TS(Interface|TypeAlias))/.test(node.type)) return false;
    if (holds(node, usesThis)) return true;
    if (node.type === 'VariableDeclaration') return !children(node, 'declarations').every((each) => isFixed(child(each, 'init')));
    if (node.type !== 'AssignmentExpression') return !isFixed(node);
    const value = child(node, 'right')!;
    const values =
      value.type === 'ObjectExpression' ? children(value, 'properties').map((each) => child(each, 'value')) : [value];
    return !values.every(isFixed);
  };
  return children(program, 'body').some(keeps) || referencesIn(program).some(writesToTop);
}

function isFixed(written: Node | undefined): boolean {
  const node = bare(written);
  if (node?.type === 'Literal') return node.regex === undefined;
  return isFunction(node) || node?.type === 'Identifier' || dottedName(node) === 'require()';
}

function reachesOut(node: Node): boolean {
  if (node.type === 'MemberExpression') return COMMON_PART.test(dottedName(child(node, 'property')));
  if (node.type === 'ImportDeclaration' && children(node, 'specifiers').length === 0) return true;
  if (node.type === 'TSImportEqualsDeclaration') return true;
  const isRequire = node.type === 'CallExpression' && dottedName(node) === 'require()';
  const source = isRequire ? children(node, 'arguments')[0] : node.source;
  if (!isNode(source) || node.importKind === 'type') return false;
  return node.type === 'ImportExpression' || source.type !== 'Literal' || !PLAIN_MODULE.test(String(source.value));
}

const isExportIn = (program: Node, holder: Node): boolean =>
  holder.type === 'AssignmentExpression' && children(program, 'body').some(({ expression }) => expression === holder);

const isAtTop = (program: Node, declarator: Node): boolean =>
  children(program, 'body').some((statement) => children(statement, 'declarations').includes(declarator));

function holds(root: Node, isWanted: (node: Node) => boolean): boolean {
  let found = false;
  walk(root, (node) => !(found ||= isWanted(node)));
  return found;
}
