import fc from 'fast-check';
import { decodeText } from '@oguard/os';
import { expect, test } from 'vitest';
import { awkwardText as text, cases, commented, madeOf, saving, someCase } from '../../../../tests/support/random-input.ts';
import { readDirective } from '../src/making/directive.ts';
import { splitBlocks } from '../src/making/prose.ts';

const words = text.map((inner) => inner.trim()).filter(Boolean);
const withText = (values, write) => values.chain((value) => fc.tuple(fc.constant(value), write(value)));

const directiveOf = ({ kind, blocking, predicate, tool, list, claim }) => ({
  version: 1,
  kind,
  claim,
  evidence: { tool, command: 'npm Test' },
  accept: list({ predicate, text: claim }),
  blocking,
});

test('a directive means the same with comments, in any letter case, and with one predicate for a list', () => {
  const clean = { kind: 'test', blocking: 'completion', predicate: 'output_contains', tool: 'shell' };
  const typed = fc.record({
    ...Object.fromEntries(Object.entries(clean).map(([key, word]) => [key, someCase(word)])),
    claim: words,
    list: fc.constantFrom(
      (item) => item,
      (item) => [item],
    ),
  });
  fc.assert(
    fc.property(withText(typed.map(directiveOf), commented), saving, ([{ claim }, written], save) => {
      expect(readDirective(decodeText(save(written)))).toEqual({
        directive: directiveOf({ ...clean, claim, list: (item) => [item] }),
      });
    }),
    cases(150),
  );
});

test('only tagged blocks that stand outside any other are directives', () => {
  const fence = fc.constantFrom('```', '~~~', '  ````');
  const part = fc.oneof(
    madeOf(['Plain ', '`code`', '> ```oguard-evidence', '\n']).map((prose) => ({
      text: `.${prose}.`.replaceAll('\n', '\n.'),
      blocks: [],
    })),
    fc.tuple(fence, words).map(([mark, body]) => ({ text: `${mark} json oguard-evidence \n${body}\n${mark} `, blocks: [body] })),
    fence.map((mark) => ({ text: `\`\`\`\`\`md\n${mark}oguard-evidence\n{}\n${mark}\n\`\`\`\`\``, blocks: [] })),
  );
  fc.assert(
    fc.property(fc.array(part), fc.constantFrom('\n', '\r\n'), (parts, end) => {
      const message = parts.map((each) => each.text).join('\n');
      expect(splitBlocks(message.replaceAll('\n', end)).blocks).toEqual(parts.flatMap(({ blocks }) => blocks));
    }),
    cases(300),
  );
});
