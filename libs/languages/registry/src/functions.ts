// The functions of a file in another language that can be reached only by their names.
import { lineOf, parseSource, type DeclaredFunction, type Item } from '@oguard/common';
import { languageOfFile } from './table.ts';

/** Those at the top, and private methods. A decorator, an attribute or an annotation may have a framework call one. */
export function otherFunctions(path: string, text: string): DeclaredFunction[] {
  const { syntax, tests } = languageOfFile(path)!;
  const items = syntax.itemsOf(parseSource(path, text));
  const isPrivate = ({ node }: Item): boolean => node.text().startsWith('private ');
  const timesIn = (code: string, name: string): number => code.split(/\W+/).filter((word) => word === name).length;
  const code = tests.inline?.split(path, text).code ?? text;
  return [...items, ...items.flatMap(({ members = [] }) => members.filter(isPrivate))]
    .filter(
      ({ isFunction, marks, name }) =>
        isFunction && marks.length === 0 && !/^(main|__\w+__|(read|write)(Object|Resolve|Replace))$/.test(name),
    )
    .map(({ name, node, isPublic }) => ({
      name,
      line: lineOf(node),
      lastLine: lineOf(node) + node.text().trimEnd().split('\n').length - 1,
      isExported: isPublic,
      isUsedInFile: timesIn(code, name) > timesIn(node.text(), name),
    }));
}
