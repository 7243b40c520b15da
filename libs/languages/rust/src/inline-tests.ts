// Rust keeps tests in the file that they test. This takes the two apart.
import { parseSource } from '@oguard/common';
import { isForTests, rustSyntax } from './syntax.ts';

export function splitOffTests(path: string, text: string): { code: string; tests: string } {
  const parts = { code: '', tests: '' };
  let at = 0;
  for (const item of /#\[.*test/.test(text) ? rustSyntax.itemsOf(parseSource(path, text)) : []) {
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
