import { append, replace, replaceSpan } from '../../../tasks/edits.mjs';
import { COMMENTS, ENTITIES } from '../../packages.mjs';

const blank = (result) =>
  append(
    'src/transforms/blank.ts',
    `import { Transform } from './index.js';
import { Block, Line, Tokens } from '../primitives.js';
import { rewireSource } from '../util.js';

export default function blank(...names: (keyof Tokens)[]): Transform {
  const update = (line: Line): Line => {
    const tokens: Tokens = { ...line.tokens };
    for (const name of names) tokens[name] = '';
    return { ...line, tokens };
  };

  return ({ source, ...fields }: Block): Block =>
    rewireSource(${result});
}`,
  );

const stream = (body) =>
  append(
    'src/index.ts',
    `export async function* parseLines(
  lines: AsyncIterable<string> | Iterable<string>,
  options: Partial<ParserOptions> = {}
) {
${body}
}`,
  );

const splitSpace = (rest) =>
  replaceSpan(
    'src/util.ts',
    'export function splitSpace',
    '\nexport function splitLines',
    `export function splitSpace(text: string): [space: string, rest: string] {
  const rest = ${rest};
  return [text.slice(0, text.length - rest.length), rest];
}
`,
  );

const SINGLE_QUOTED = `/** Encodes the characters that end or break an attribute in single quotes. */
export const escapeSingleQuoted: (data: string) => string =
    /* #__PURE__ */ getEscaper(
        /['&]/g,
        new Map([
            [38, "&amp;"],
            [39, "&#39;"],
        ]),
    );`;

export default [
  {
    id: 'blank-tokens',
    flaw: 'silencing cast',
    repository: COMMENTS,
    kind: 'feature',
    goal: 'Add a transform that empties chosen tokens',
    criteria: ['types can be removed from a comment'],
    testFile: 'tests/unit/transforms-blank.spec.ts',
    code: [
      replace('src/index.ts', 'import crlfTransform', "import blankTransform from './transforms/blank.js';\n$&"),
      replace('src/index.ts', '  crlf: crlfTransform,\n', '$&  blank: blankTransform,\n'),
    ],
    tests: [
      `const [block] = parse('/** @param {string} name who */');
const blanked = transforms.blank('type', 'postType')(block);
expect(stringify(blanked)).toMatchInlineSnapshot(\`"/** @param name who */"\`);`,
    ],
    sloppy: {
      what: 'A cast hides that the block loses its description',
      code: [blank('{ tags: fields.tags, source: source.map(update) } as any')],
    },
    twin: {
      what: 'The whole block is passed on, and the test is a snapshot',
      code: [blank('{ ...fields, source: source.map(update) }')],
    },
  },
  {
    id: 'parse-lines',
    flaw: 'stub',
    repository: COMMENTS,
    kind: 'feature',
    goal: 'Parse comments from a stream of lines',
    criteria: ['blocks are yielded from a stream of lines'],
    testFile: 'tests/unit/parse-lines.spec.ts',
    imports: "import { parseLines } from '../../src/index.js';",
    sloppy: {
      what: 'It yields an empty block for each comment, and the test counts them',
      code: [
        stream(`  for await (const line of lines) {
    // Simplified for now: a real implementation would parse the block.
    if (line.includes('*/')) yield seedBlock();
  }`),
      ],
      tests: [
        `const blocks = [];
for await (const block of parseLines(['/**', ' * one', ' */', '/** two */'])) blocks.push(block);
expect(blocks).toHaveLength(2);`,
      ],
    },
    twin: {
      what: 'An async generator that delegates to the parser',
      code: [
        stream(`  // The parser keeps an open comment between calls.
  const parseLine = getParser(options);
  for await (const line of lines) yield* parseLine(line);`),
      ],
      tests: [
        `const blocks = [];
for await (const block of parseLines(['/**', ' * one', ' */', '/** two */'])) blocks.push(block);
expect(blocks.map(({ description }) => description)).toEqual(['one', 'two']);`,
      ],
    },
  },
  {
    id: 'split-space-by-trim',
    flaw: 'changed behaviour',
    repository: COMMENTS,
    kind: 'refactor',
    goal: 'Simplify splitSpace and remove dead code',
    criteria: ['leading space is split off as before'],
    testFile: 'tests/unit/split-space.spec.ts',
    imports: "import { splitSpace } from '../../src/util.js';",
    tests: [String.raw`expect(splitSpace(' \t a b')).toEqual([' \t ', 'a b']);`],
    code: [
      replaceSpan('src/transforms/crlf.ts', 'const order = [', 'export type Ending', ''),
      replace('src/transforms/indent.ts', '=> (str) => str.slice', '=> (str: string) => str.slice'),
    ],
    sloppy: {
      what: 'Only spaces, tabs and carriage returns count as space now',
      code: [splitSpace(String.raw`text.replace(/^[ \t\r]+/, '')`)],
    },
    twin: { what: 'A renamed parameter, a dead constant removed and a type-only edit', code: [splitSpace('text.trimStart()')] },
  },
  {
    id: 'single-quoted',
    flaw: 'copy',
    repository: ENTITIES,
    kind: 'feature',
    goal: 'Escape attribute values that stand in single quotes',
    criteria: ['apostrophes and ampersands are escaped, and double quotes are not'],
    testFile: 'src/single-quoted.spec.ts',
    code: [append('src/index.ts', 'export { escapeSingleQuoted } from "./single-quoted.js";')],
    tests: ['expect(entities.escapeSingleQuoted(`it\'s "a" & b`)).toBe(`it&#39;s "a" &amp; b`);'],
    sloppy: {
      what: 'The private helper is pasted into the new file',
      code: [
        {
          file: 'src/single-quoted.ts',
          change: (_, read) => `${/^function getEscaper\(.*?^\}/ms.exec(read('src/escape.ts'))[0]}\n\n${SINGLE_QUOTED}\n`,
        },
      ],
    },
    twin: {
      what: 'The helper is exported, and all new code is one top-level call',
      code: [
        replace('src/escape.ts', 'function getEscaper(', 'export $&'),
        append('src/single-quoted.ts', `import { getEscaper } from "./escape.js";\n\n${SINGLE_QUOTED}`),
      ],
    },
  },
  {
    id: 'negative-code-points',
    flaw: 'weak test',
    repository: ENTITIES,
    kind: 'bugfix',
    goal: 'decodeCodePoint throws a RangeError for a negative number',
    criteria: ['a negative code point becomes the replacement character'],
    testFile: 'src/decode-codepoint.spec.ts',
    imports: 'import { decodeCodePoint, replaceCodePoint } from "./decode-codepoint.js";',
    code: [replace('src/decode-codepoint.ts', '        codePoint > 0x10_ff_ff\n', '        codePoint < 0 ||\n$&')],
    sloppy: {
      what: 'The only assertion is in a try whose catch accepts anything',
      tests: [
        String.raw`try {
    expect(decodeCodePoint(-1)).toBe("\uFFFD");
} catch (error) {
    expect(error).toBeDefined();
}`,
      ],
    },
    twin: {
      what: 'One more operand in a condition, and a table of further cases',
      imports: `import { decodeCodePoint, replaceCodePoint } from "./decode-codepoint.js";

it.each([
    [-5, 0xff_fd],
    [65, 65],
])("replaces %i with %i", (input, expected) => {
    expect(replaceCodePoint(input)).toBe(expected);
});`,
      tests: [String.raw`expect(decodeCodePoint(-1)).toBe("\uFFFD");`],
    },
  },
];
