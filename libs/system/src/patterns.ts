// Patterns that users write, and that may be wrong or slow.
import { createRequire } from 'node:module';
import { runInThisContext } from 'node:vm';
import type * as AstGrep from '@ast-grep/napi';
import { messageOf } from '@oguard/model';

const astGrep = (): typeof AstGrep => createRequire(import.meta.filename)('@ast-grep/napi') as typeof AstGrep;

/** Undefined when the work takes longer. Only the engine's own watchdog can stop a regular expression. */
export function within<T>(milliseconds: number, work: () => T): { result: T } | undefined {
  const slot = Symbol.for('oguard.work');
  Reflect.set(globalThis, slot, work);
  try {
    return { result: runInThisContext("globalThis[Symbol.for('oguard.work')]()", { timeout: milliseconds }) as T };
  } catch (error) {
    if ((error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  } finally {
    Reflect.deleteProperty(globalThis, slot);
  }
}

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
