import type { SgNode } from '@ast-grep/napi';
import { grammarOf, parseSource } from '@oguard/common';
import type { FileChange } from '@oguard/model';

export interface Match {
  text: string;
  line: number;
  lastLine: number;
  /** ast-grep's node. `node.getMatch('X')` is what `$X` stood for. */
  node: SgNode;
}

/** ast-grep's tree of a JavaScript, TypeScript, Python, Rust or Java file. Undefined for any other. */
export const parse = (path: string, text: string): SgNode | undefined => (grammarOf(path) ? parseSource(path, text) : undefined);

/** The matches of an ast-grep pattern, such as `db.query($SQL)`. */
export function findAll(path: string, text: string, pattern: string): Match[] {
  return (parse(path, text)?.findAll(pattern) ?? []).map((node) => {
    const { start, end } = node.range();
    return { text: node.text(), line: start.line + 1, lastLine: end.line + 1, node };
  });
}

/** The matches that a change brings to a file. One that was there before and only moved is left out. */
export function findAdded({ path, from = path, before = '', after = '', addedLines }: FileChange, pattern: string): Match[] {
  const squeezed = ({ text }: Match): string => text.replace(/\s/g, '');
  const isTouched = (match: Match): boolean => addedLines.some(({ line }) => line >= match.line && line <= match.lastLine);
  const old = findAll(from, before, pattern).map(squeezed);
  const isOld = (match: Match): boolean =>
    old.includes(squeezed(match)) && old.splice(old.indexOf(squeezed(match)), 1).length > 0;
  const now = findAll(path, after, pattern);
  // Untouched matches use up their old selves first, so that a new copy of one is blamed.
  now.filter((match) => !isTouched(match)).forEach(isOld);
  return now.filter((match) => isTouched(match) && !isOld(match));
}
