// Patterns that users write, and that may be wrong or slow.
import { createRequire } from 'node:module';
import type * as AstGrep from '@ast-grep/napi';
import { messageOf } from '@oguard/util';

const astGrep = (): typeof AstGrep => createRequire(import.meta.filename)('@ast-grep/napi') as typeof AstGrep;

/** ast-grep takes a pattern that does not parse, and then never matches. */
export function problemWithAstPattern(pattern: string): string | undefined {
  const { parse } = astGrep();
  try {
    parse('Tsx', '').root().find(pattern);
  } catch (error) {
    return messageOf(error).split('\n')[0];
  }
  const isWhole = (node: AstGrep.SgNode): boolean =>
    node.kind() !== 'ERROR' && node.text() !== '' && node.children().every(isWhole);
  return ['Tsx', 'TypeScript'].some((language) => isWhole(parse(language, pattern).root())) ? undefined : 'it does not parse';
}

/** Each match's text, with its first and last line. */
export function findAst(path: string, source: string, pattern: string): { text: string; first: number; last: number }[] {
  return astGrep()
    .parse(/\.([cm]?ts|vue|svelte|astro)$/.test(path) ? 'TypeScript' : 'Tsx', source)
    .root()
    .findAll(pattern)
    .map((node) => ({ text: node.text(), first: node.range().start.line + 1, last: node.range().end.line + 1 }));
}
