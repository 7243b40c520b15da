// Lists the places in a JavaScript file that may be shortcuts.
import type { ShortcutSite, ShortcutSites } from '@oguard/common';
import { child, dottedName, isComponent, isNode, parseFile, type Node } from '../parse.ts';
import { isFunction } from '../scope.ts';
import { silencingCast } from './casts.ts';
import { testEnvironment } from './environment.ts';
import { nameOfFunction, type Path } from './nodes.ts';
import { output } from './output.ts';
import { specialCases, type FormAt } from './special-cases.ts';
import { constantReturn, hollowFunction, neverFilled, notImplemented, workingFunction } from './stubs.ts';
import { swallowedError } from './swallowed.ts';

function formsOf(node: Node, path: Path, source: string): (FormAt | undefined)[] {
  if (node.type === 'Program') return [];
  if (isFunction(node)) return [...hollowFunction(node, path), neverFilled(node), ...workingFunction(node, path)];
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

  const siteOf = (node: Node, { declared, ...form }: FormAt): ShortcutSite => {
    const whole = [...path, node];
    const named = whole.findLastIndex((each, index) => isFunction(each) && nameOfFunction(each, whole[index - 1]));
    const statement =
      whole.findLast(({ type }) => /(?<!Block)Statement$|Declaration$|Definition$|^SwitchCase$/.test(type)) ?? node;
    // Of a chain that ends in `.catch(...)`, only that end is the shortcut. Of a branch, its `else` is no part.
    const start = form.form === 'swallowed-error' ? (child(child(node, 'callee'), 'property') ?? node).start : node.start;
    const end = node.type === 'IfStatement' || node.type === 'ConditionalExpression' ? child(node, 'consequent')!.end : node.end;
    return {
      ...form,
      // A component's scripts are parsed apart from it, so their offsets are not the file's.
      ...(form.form === 'cast' && isComponent(file) ? { erase: undefined } : {}),
      declaration: declared && { line: lineAt(declared.start), endLine: lineAt(declared.end) },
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
