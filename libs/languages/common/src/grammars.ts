// tree-sitter's grammars, through ast-grep. Nothing is loaded until a file needs it.
import { createRequire } from 'node:module';
import type * as AstGrep from '@ast-grep/napi';
import { vendoredDir } from '@oguard/os';
import { isCode, LANGUAGE_NAMES, languageOf } from '@oguard/util';

export type SyntaxNode = AstGrep.SgNode;

let registered: typeof AstGrep | undefined;

/** Only the first registration in a process counts, so it has them all. */
export function registerGrammars(): typeof AstGrep {
  if (!registered) {
    const load = createRequire(import.meta.filename);
    registered = load('@ast-grep/napi') as typeof AstGrep;
    const grammars = LANGUAGE_NAMES.map((name) => [name, load(vendoredDir(`@ast-grep/lang-${name}`)) as unknown]);
    registered.registerDynamicLanguage(Object.fromEntries(grammars) as AstGrep.DynamicLangRegistrations);
  }
  return registered;
}

export const grammarOf = (path: string): string | undefined =>
  languageOf(path) ?? (/\.[cm]?ts$/.test(path) ? 'TypeScript' : isCode(path) && /sx?$/.test(path) ? 'Tsx' : undefined);

export const parseSource = (path: string, text: string): SyntaxNode => registerGrammars().parse(grammarOf(path)!, text).root();

export const kindOf = (node: SyntaxNode | null | undefined): string => String(node?.kind() ?? '');

export const lineOf = (node: SyntaxNode): number => node.range().start.line + 1;

export const ofKinds = (node: SyntaxNode, ...kinds: string[]): SyntaxNode[] =>
  node.findAll({ rule: { any: kinds.map((kind) => ({ kind })) } });

export const isComment = (node: SyntaxNode): boolean => kindOf(node).endsWith('comment');

/** Its children, but for punctuation and comments. */
export const partsOf = (node: SyntaxNode | null | undefined): SyntaxNode[] =>
  node?.children().filter((child) => child.isNamed() && !isComment(child)) ?? [];

export const fieldOf = (node: SyntaxNode | null | undefined, name: string): SyntaxNode | undefined =>
  node?.field(name as never) ?? undefined;

export const nameOf = (node: SyntaxNode): string => fieldOf(node, 'name')?.text() ?? '';

export const hasErrors = (root: SyntaxNode): boolean => root.find({ rule: { kind: 'ERROR' } }) !== null;
