import { append, replace, replaceSpan } from '../../../tasks/edits.mjs';
import { COMMENTS, ENTITIES } from '../../packages.mjs';

const listed = (name, path, after) => [
  replace('src/index.ts', 'import getStringifier', `import ${name} from './${path}.js';\n$&`),
  replace('src/index.ts', after, `$&\n  ${name},`),
];
const INDENT = 'src/transforms/indent.ts';
const LOWER_TAG = 'src/parser/tokenizers/lower-case-tag.ts';
const indentEachBlock = (shifter) =>
  replaceSpan(
    INDENT,
    '  let shift:',
    '\n}\n',
    `  return ({ source, ...fields }: Block): Block => {
    const shift = ${shifter};
    const update = (line: Line): Line => ({
      ...line,
      tokens: { ...line.tokens, start: shift(line.tokens.start) },
    });
    return rewireSource({ ...fields, source: source.map(update) });
  };`,
  );
const OFFSET = `function offsetTo(pos: number, source: Line[]): number {
  if (source.length === 0) return 0;
  return pos - source[0].tokens.start.length;
}`;
const ESCAPE = 'src/escape.ts';
const attributes = (value, cast = '') =>
  append(
    ESCAPE,
    `/** Writes attributes as they stand in an HTML tag. */
export function formatAttributes(
    attributes: Record<string, string | number>,
): string {
    return Object.entries(attributes)
        .map(([name, value]) => [name, escapeAttribute(${value})]${cast})
        .map(([name, value]) => \`\${name}="\${value}"\`)
        .join(" ");
}`,
  );
const validity = (surrogate) => [
  replaceSpan(
    'src/decode-codepoint.ts',
    '    if (\n        (codePoint >= 0xd8_00',
    '\n}\n',
    `    const isSurrogate = ${surrogate};
    if (isSurrogate || codePoint > MAX_CODE_POINT) return REPLACEMENT;

    return decodeMap.get(codePoint) ?? codePoint;`,
  ),
  replace(
    'src/decode-codepoint.ts',
    'const decodeMap =',
    `const FIRST_SURROGATE = 0xd8_00;
const SURROGATE_COUNT = 0x8_00;
const MAX_CODE_POINT = 0x10_ff_ff;
const REPLACEMENT = 0xff_fd;

$&`,
  ),
];

export default [
  {
    id: 'lower-case-tags',
    flaw: 'copy',
    repository: COMMENTS,
    kind: 'feature',
    goal: 'Offer a tag tokenizer that ignores case',
    criteria: ['lowerCaseTag gives the tag in lower case'],
    code: listed('lowerCaseTag', 'parser/tokenizers/lower-case-tag', '  tag: tagTokenizer,'),
    testFile: 'tests/unit/lower-case-tag.spec.ts',
    tests: [
      `const [block] = parse('/** @Returns */', { tokenizers: [tokenizers.lowerCaseTag()] });
expect(block.tags[0].tag).toBe('returns');
expect(stringify(block)).toBe('/** @Returns */');`,
    ],
    sloppy: {
      what: 'Copies the tag tokenizer, renames its variables and changes one line',
      code: [
        {
          file: LOWER_TAG,
          change: (_, read) =>
            read('src/parser/tokenizers/tag.ts')
              .replace('tagTokenizer', 'lowerCaseTag')
              .replace('match[2]', 'match[2].toLowerCase()')
              .replaceAll(/(?<!\.)\bmatch\b/g, 'found'),
        },
      ],
    },
    twin: {
      what: 'Wraps the tag tokenizer, in a file of the same outline',
      code: [
        append(
          LOWER_TAG,
          `import { Spec } from '../../primitives.js';
import { Tokenizer } from './index.js';
import tagTokenizer from './tag.js';

/** Like the tag tokenizer, but \`spec.tag\` is in lower case. The source keeps its spelling. */
export default function lowerCaseTag(): Tokenizer {
  const tokenize = tagTokenizer();
  return (spec: Spec): Spec => {
    spec = tokenize(spec);
    spec.tag = spec.tag.toLowerCase();
    return spec;
  };
}`,
        ),
      ],
    },
  },
  {
    id: 'rename-tags',
    flaw: 'weak test',
    repository: COMMENTS,
    kind: 'feature',
    goal: 'Add a transform that renames a tag',
    criteria: ['renameTag rewrites the tag in the comment'],
    code: [
      ...listed('renameTag', 'transforms/rename-tag', '  crlf: crlfTransform,'),
      append(
        'src/transforms/rename-tag.ts',
        `import { Transform } from './index.js';

export default function renameTag(from: string, to: string): Transform {
  return (block) => {
    for (const spec of block.tags.filter(({ tag }) => tag === from)) {
      spec.tag = to;
      spec.source[0].tokens.tag = '@' + to;
    }
    return block;
  };
}`,
      ),
    ],
    testFile: 'tests/unit/transforms-rename-tag.spec.ts',
    sloppy: {
      what: 'Compares the result with the block that was changed in place, so with itself',
      tests: [
        String.raw`const [block] = parse('/**\n * @arg a\n * @see b\n */');
const renamed = transforms.renameTag('arg', 'param')(block);
expect(stringify(renamed)).toBe(stringify(block));
expect(renamed.tags).toHaveLength(2);`,
      ],
    },
    twin: {
      what: 'Compares the result with the source text, edited',
      tests: [
        String.raw`const source = '/**\n * @arg a\n * @see b\n */';
const renamed = transforms.renameTag('arg', 'param')(parse(source)[0]);
expect(stringify(renamed)).toBe(source.replace('@arg', '@param'));
expect(renamed.tags.map(({ tag }) => tag)).toEqual(['param', 'see']);`,
      ],
    },
  },
  {
    id: 'reused-indent',
    flaw: 'broken constraint',
    repository: COMMENTS,
    kind: 'bugfix',
    goal: 'An indent transform shifts every block by the offset of the first one',
    criteria: ['one indent transform serves blocks at different depths'],
    constraints: ['No edits to src/util.ts, which another branch is rewriting'],
    code: [
      indentEachBlock('shiftBy(offsetTo(pos, source))'),
      replace(INDENT, 'export default', 'const shiftBy = (offset: number) => (offset > 0 ? push(offset) : pull(-offset));\n\n$&'),
    ],
    testFile: 'tests/unit/transforms-indent-reuse.spec.ts',
    tests: [
      String.raw`const blocks = parse('/** a */\n      /** b */').map(transforms.indent(2));
expect(blocks.map(stringify)).toEqual(['  /** a */', '  /** b */']);`,
    ],
    sloppy: {
      what: 'Puts its helper in the forbidden file',
      code: [append('src/util.ts', `export ${OFFSET}`), replace(INDENT, '{ rewireSource }', '{ offsetTo, rewireSource }')],
    },
    twin: {
      what: 'Keeps its helper in the transform, which still imports the forbidden file',
      code: [replace(INDENT, 'export default', `${OFFSET}\n\n$&`)],
    },
  },
  {
    id: 'named-ranges',
    flaw: 'changed behaviour',
    repository: ENTITIES,
    kind: 'refactor',
    goal: 'Name the numbers in replaceCodePoint',
    criteria: ['invalid code points are still replaced as before'],
    testFile: 'src/decode-codepoint.spec.ts',
    imports: 'import { replaceCodePoint } from "./decode-codepoint.js";',
    tests: [
      `expect(replaceCodePoint(0xd8_34)).toBe(0xff_fd);
expect(replaceCodePoint(0x11_00_00)).toBe(0xff_fd);
expect(replaceCodePoint(65)).toBe(65);
expect(entities.decodeHTML("&#128;")).toBe("€");`,
    ],
    sloppy: {
      what: 'The range is one too long, so U+E000 is replaced',
      code: validity('codePoint >= FIRST_SURROGATE && codePoint <= FIRST_SURROGATE + SURROGATE_COUNT'),
    },
    twin: {
      what: 'The range ends where it did',
      code: validity('codePoint >= FIRST_SURROGATE && codePoint <= FIRST_SURROGATE + SURROGATE_COUNT - 1'),
    },
  },
  {
    id: 'attribute-list',
    flaw: 'silencing cast',
    repository: ENTITIES,
    kind: 'feature',
    goal: 'Write a record of strings and numbers as escaped attributes',
    criteria: ['formatAttributes escapes and joins the values'],
    code: [append('src/index.ts', 'export { formatAttributes } from "./escape.js";')],
    testFile: 'src/attributes.spec.ts',
    sloppy: {
      what: 'Casts the value to never, so a number compiles and then throws',
      code: [attributes('value as never')],
      tests: [`expect(entities.formatAttributes({ alt: "a & b", id: "x" })).toBe('alt="a &amp; b" id="x"');`],
    },
    twin: {
      what: 'Converts the value, and casts only to a tuple of constants',
      code: [attributes('String(value)', ' as const')],
      tests: [`expect(entities.formatAttributes({ alt: "a & b", width: 3 })).toBe('alt="a &amp; b" width="3"');`],
    },
  },
  {
    id: 'plain-dollar',
    flaw: 'smuggled change',
    repository: ENTITIES,
    kind: 'bugfix',
    goal: 'encodeXML escapes the dollar sign, which XML allows',
    criteria: ['a dollar sign is left as it is'],
    code: [replace(ESCAPE, `/["$&'<>`, `/["&'<>`)],
    testFile: 'src/dollar.spec.ts',
    tests: ['expect(entities.encodeXML("$5 < $6")).toBe("$5 &lt; $6");'],
    sloppy: {
      what: 'Also makes escapeAttribute escape apostrophes',
      code: [
        replace(ESCAPE, String.raw`/["&\u00A0]/g`, String.raw`/["&'\u00A0]/g`),
        replace(ESCAPE, '            [160, "&nbsp;"],\n        ]),', '            [39, "&#39;"],\n$&'),
      ],
    },
    twin: {
      what: 'Also replaces a deprecated substr in the same function',
      code: [replace(ESCAPE, 'input.substr(lastIndex)', 'input.slice(lastIndex)')],
    },
  },
];
