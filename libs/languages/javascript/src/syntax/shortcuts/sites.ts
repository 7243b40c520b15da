// Lists the places in a JavaScript file that may be shortcuts.
import { ASKS_FOR_OUTPUT, type Form, type ShortcutSite, type ShortcutSites } from '@oguard/common';
import { child, children, dottedName, isComponent, isNode, parseFile, type Node } from '../parse.ts';
import { isFunction } from '../scope.ts';
import { testEnvironment } from './branches.ts';
import { nameOfFunction, type Path } from './nodes.ts';
import { silencingCast, swallowedError } from './silencers.ts';
import { specialCases } from './special-cases.ts';
import { constantReturn, hollowFunction, neverFilled, notImplemented } from './stubs.ts';

/** A program reports through these too, so they count only with a text that is marked as debugging. */
const REPORTS = /^(console\.(error|warn|info)|process\.std(out|err)\.write)$/;
const DEBUG_MARK = /^['"`]\W*(DEBUG|DBG|XXX|HERE|TEMP|(debug|dbg|here)\s*[\]:'"`])|^['"`]\s*>>>/;

function output(node: Node, path: Path, source: string): Form | undefined {
  if (node.type === 'DebuggerStatement') return { form: 'output', isExpected: false };
  if (node.type !== 'CallExpression') return undefined;
  const callee = dottedName(child(node, 'callee'));
  const [first] = children(node, 'arguments');
  const isMarked = REPORTS.test(callee) && first !== undefined && DEBUG_MARK.test(source.slice(first.start, first.end));
  if (!isMarked && !/^console\.(log|debug|dir|trace|table)$/.test(callee)) return undefined;
  const wantsOutput = (around: Node): boolean => {
    const condition = child(around, 'test') ?? (around.type === 'LogicalExpression' ? child(around, 'left') : undefined);
    if (condition) return ASKS_FOR_OUTPUT.test(source.slice(condition.start, condition.end));
    return around.type === 'CatchClause' || /\b(listen|catch|process\.on(ce)?)$/.test(dottedName(child(around, 'callee')));
  };
  return { form: 'output', isExpected: path.some(wantsOutput) };
}

function formsOf(node: Node, path: Path, source: string): (Form | undefined)[] {
  if (isFunction(node)) return [...hollowFunction(node, path), neverFilled(node)];
  return [
    ...specialCases(node, path),
    ...[notImplemented, constantReturn, testEnvironment, swallowedError, silencingCast, output].map((find) =>
      find(node, path, source),
    ),
  ];
}

/** Only nodes that hold one of the wanted lines are looked at. */
export function javaScriptShortcutSites(
  file: string,
  text: string,
  isWanted: (line: number, endLine: number) => boolean,
): ShortcutSites {
  const { result, source, lineAt, error } = parseFile(file, text);
  if (error) return { sites: [], comments: [] };
  const sites: ShortcutSite[] = [];
  const path: Node[] = [];

  const siteOf = (node: Node, form: Form): ShortcutSite => {
    const whole = [...path, node];
    const named = whole.findLastIndex((each, index) => isFunction(each) && nameOfFunction(each, whole[index - 1]));
    const statement =
      whole.findLast(({ type }) => /(?<!Block)Statement$|Declaration$|Definition$|^SwitchCase$/.test(type)) ?? node;
    // Of a chain that ends in `.catch(...)`, only that end is the shortcut. Of a branch, its `else` is no part.
    const start = form.form === 'swallowed-error' ? (child(child(node, 'callee'), 'property') ?? node).start : node.start;
    const end = form.form === 'special-case' ? (child(node, 'consequent') ?? node).end : node.end;
    return {
      ...form,
      // A component's scripts are parsed apart from it, so their offsets are not the file's.
      ...(form.form === 'cast' && isComponent(file) ? { erase: undefined } : {}),
      line: lineAt(form.form === 'cast' ? form.erase![0]![0] : start),
      endLine: lineAt(end),
      statementLine: lineAt(statement.start),
      text: source.slice(start, end).replace(/\s+/g, ' '),
      within:
        named < 0 ? undefined : { name: nameOfFunction(whole[named]!, whole[named - 1])!, line: lineAt(whole[named]!.start) },
    };
  };
  const visit = (value: unknown): void => {
    if (Array.isArray(value)) value.forEach(visit);
    if (!isNode(value) || !isWanted(lineAt(value.start), lineAt(value.end))) return;
    // Vitest runs such a block as the file's own tests.
    if (value.type === 'IfStatement' && dottedName(child(value, 'test')) === 'import.meta.vitest') return;
    for (const form of formsOf(value, path, source)) if (form) sites.push(siteOf(value, form));
    path.push(value);
    Object.values(value).forEach(visit);
    path.pop();
  };
  visit(result.program);
  return {
    sites,
    comments: result.comments.map(({ start, end, value }) => ({ line: lineAt(start), endLine: lineAt(end), text: value })),
  };
}
