// The declarations of a file in another language.
import { fieldOf, hasErrors, ofKinds, parseSource, type Syntax, type Item, type SyntaxNode } from '@oguard/common';
import { digest } from '@oguard/util';
import { languageOfFile } from './table.ts';

interface Outline extends Record<'code' | 'runtime' | 'declarations', string> {
  shipped?: string;
  symbols: Record<string, string>;
  exports: Record<string, string>;
}

/** A node's text without its comments. Layout stays, since it has meaning in Python and in strings. */
export function codeOf(node: SyntaxNode, syntax: Syntax): string {
  const [text, offset] = [node.text(), node.range().start.index];
  let [code, at] = ['', 0];
  for (const comment of ofKinds(node, ...syntax.comments).filter((each) => !syntax.pragma.test(each.text()))) {
    const { start, end } = comment.range();
    const before = text.slice(at, start.index - offset);
    const isLast = /^[ \t]*(\r?\n|$)/.test(text.slice(end.index - offset, end.index - offset + 80));
    code += isLast ? before.replace(/(\r?\n|(?<![ \t]))[ \t]*$/, '') : `${before} `;
    at = end.index - offset;
  }
  return (code + text.slice(at)).trim();
}

/** Digests by which two versions of a file are compared. Whether it is well formed is left to its compiler. */
export function outlineOther(path: string, text: string): Outline {
  const { syntax, tests } = languageOfFile(path)!;
  const root = parseSource(path, text);
  const code = digest(hasErrors(root) ? text : codeOf(root, syntax));
  const outline: Outline = { code, runtime: code, declarations: code, symbols: {}, exports: {} };
  const [symbols, exports] = [new Map<string, string>(), new Map<string, string>()];
  const add = (to: Map<string, string>, name: string, part: string): unknown =>
    to.set(name, digest(to.get(name), part).slice(0, 16));
  const visit = (item: Item, outer: string): void => {
    if (item.name === '' || tests.inline?.isForTests(item)) return;
    const marks = item.marks.map((mark) => mark.text()).join();
    const header =
      marks +
      item.node.text().slice(0, (fieldOf(item.node, 'body')?.range().start.index ?? Infinity) - item.node.range().start.index);
    add(symbols, outer + item.name, item.members ? header : marks + codeOf(item.node, syntax));
    if (outer === '' && item.isPublic) add(exports, item.name, header);
    for (const member of item.members ?? []) visit(member, `${outer}${item.name}.`);
  };
  for (const item of syntax.itemsOf(root)) visit(item, '');
  if (tests.inline) outline.shipped = digest(codeOf(parseSource(path, tests.inline.split(path, text).code), syntax));
  return { ...outline, symbols: Object.fromEntries(symbols), exports: Object.fromEntries(exports) };
}
