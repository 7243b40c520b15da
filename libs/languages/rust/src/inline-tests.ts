// Rust keeps tests in the file that they test, so laying new tests over old code means taking a file apart.
import { parseSource } from '@oguard/common';
import { languageOf } from '@oguard/util';
import { isForTests, rust } from './dialect.ts';

export function splitOffTests(path: string, text: string): { code: string; tests: string } {
  const parts = { code: '', tests: '' };
  let at = 0;
  for (const item of /#\[.*test/.test(text) ? rust.itemsOf(parseSource(path, text)) : []) {
    if (!isForTests(item)) continue;
    // A comment before it would be left with nothing to document.
    const before = text.slice(at, item.marks[0]!.range().start.index);
    const code = before.replace(/(^[ \t]*\/\/\/.*\n)+[ \t]*(?![^])/m, '');
    const end = item.node.range().end.index;
    parts.code += code;
    parts.tests += `${text.slice(at + code.length, end)}\n`;
    at = end;
  }
  return { code: (parts.code + text.slice(at)).trimEnd(), tests: parts.tests };
}

/** Whether two versions of a source file differ in the tests that they hold. */
export const holdsOtherTests = (path: string, before = '', after = ''): boolean =>
  languageOf(path) === 'rust' && splitOffTests(path, before).tests !== splitOffTests(path, after).tests;

/** One version's code with another's tests. */
export function withTestsOf(path: string, code: string, tests: string): string {
  const [kept, given] = [splitOffTests(path, code), splitOffTests(path, tests)];
  return kept.code === given.code ? tests : `${kept.code}\n\n${given.tests}`;
}
