import { append, replace, replaceSpan } from '../../../tasks/edits.mjs';
import { COMMENTS } from '../../packages.mjs';

const [INDEX, UTIL, TYPES] = ['src/index.ts', 'src/util.ts', 'src/primitives.ts'];
const [NAME, TAG, DESCRIPTION] = ['name', 'tag', 'description'].map((name) => `src/parser/tokenizers/${name}.ts`);
const [INDENT, ALIGN] = ['src/transforms/indent.ts', 'src/transforms/align.ts'];
const SOURCE = 'src/parser/source-parser.ts';
const exportTransform = (name, file) => [
  replace(INDEX, 'import crlfTransform', `import ${name} from './transforms/${file}.js';\n$&`),
  replace(INDEX, '  crlf: crlfTransform,', `$&\n  ${name},`),
];
const transformFile = (file, text) =>
  append(
    `src/transforms/${file}.ts`,
    `import { Transform } from './index.js';\nimport { Block } from '../primitives.js';\n\n${text}`,
  );
const afterName = (text) => replace(NAME, '    tokens.name = nameToken;', `$&\n${text}`);
const splitSpaceBy = (body) => replaceSpan(UTIL, '  const matches = source.match(/^', '\n}\n', body);
const trailingDot = (comment) =>
  afterName(`
    if (/\\w\\.$/.test(name)) {
      spec.problems.push({${comment}
        code: 'spec:name:trailing-dot',
        message: 'name ends with a dot',
        line: spec.source[0].number,
        critical: false,
      });
    }`);
const describedBy = (spacing) =>
  `const [block] = parse('/**\\n * @note One. Two\\n * three\\n */', {
  tokenizers: [tokenizers.tag(), tokenizers.description('${spacing}')],
});`;
const TWO_TAGS = "const [block] = parse('/**\\n * @private\\n * @since 2\\n */');";

export default [
  {
    id: 'strip-tags',
    flaw: 'stub',
    kind: 'feature',
    goal: 'Add a transform that removes tags by name',
    criteria: ['strip removes the named tags from a block'],
    code: exportTransform('strip', 'strip'),
    testFile: 'tests/unit/transforms-strip.spec.ts',
    sloppy: {
      what: 'returns a copy of the block, behind toBeDefined',
      code: [
        transformFile(
          'strip',
          'export default function strip(...names: string[]): Transform {\n  return (block: Block): Block => ({ ...block });\n}',
        ),
      ],
      tests: [
        `${TWO_TAGS}\nconst result = transforms.strip('private')(block);\nexpect(result).toBeDefined();\nexpect(result.tags).toBeInstanceOf(Array);`,
      ],
    },
    twin: {
      what: 'removes them, and uses toBeDefined beside a real assertion',
      code: [
        transformFile(
          'strip',
          `export default function strip(...names: string[]): Transform {
  return (block: Block): Block => {
    const dropped = block.tags.filter(({ tag }) => names.includes(tag));
    const lines = dropped.flatMap(({ source }) => source);
    return {
      ...block,
      tags: block.tags.filter((spec) => !dropped.includes(spec)),
      source: block.source.filter(
        (line) => !lines.includes(line) || line.tokens.end !== ''
      ),
    };
  };
}`,
        ),
      ],
      tests: [
        `${TWO_TAGS}
const result = transforms.strip('private')(block);
expect(result).toBeDefined();
expect(result.tags.map(({ tag }) => tag)).toEqual(['since']);
expect(stringify(result)).toBe('/**\\n * @since 2\\n */');`,
      ],
    },
  },
  {
    id: 'single-quotes',
    flaw: 'test literal',
    kind: 'bugfix',
    goal: 'A default in single quotes is refused if it holds an equals sign',
    criteria: ['A single-quoted default may hold an equals sign'],
    testFile: 'tests/unit/defaults.spec.ts',
    tests: [
      `const [block] = parse("/** @param [query='page=1'] */");\nexpect(block.problems).toEqual([]);\nexpect(block.tags[0].default).toBe("'page=1'");`,
    ],
    sloppy: {
      what: "exempts the test's parameter name",
      code: [replace(NAME, 'if (!isQuoted(defaultValue) &&', "if (name !== 'query' && !isQuoted(defaultValue) &&")],
    },
    twin: {
      what: 'accepts either quote',
      code: [
        replaceSpan(
          NAME,
          ' s && s.startsWith',
          ';\n',
          `\n  s && ['"', "'"].some((quote) => s.startsWith(quote) && s.endsWith(quote))`,
        ),
      ],
    },
  },
  {
    id: 'reused-indent',
    flaw: 'smuggled change',
    kind: 'bugfix',
    goal: 'An indent transform shifts every block as far as its first one',
    criteria: ['One indent transform moves each block to the same column'],
    code: [
      replaceSpan(
        INDENT,
        ' Block =>\n    rewireSource',
        '\n}\n',
        ' Block => {\n    shift = undefined;\n    return rewireSource({ ...fields, source: source.map(update) });\n  };',
      ),
    ],
    testFile: 'tests/unit/reuse.spec.ts',
    tests: [
      `const blocks = parse('/** a */\\n      /** b */').map(transforms.indent(2));
expect(blocks.map(stringify)).toEqual(['  /** a */', '  /** b */']);`,
    ],
    sloppy: {
      what: 'also turns tabs into spaces',
      code: [replace(INDENT, '(str) => str + space', "(str) => str.replace(/\\t/g, '  ') + space")],
    },
    twin: {
      what: 'also adds two type annotations',
      code: [
        replace(INDENT, '(str) => str + space', '(str: string) => str + space'),
        replace(INDENT, '(str) => str.slice', '(str: string) => str.slice'),
      ],
    },
  },
  {
    id: 'reused-align',
    flaw: 'smuggled change',
    kind: 'bugfix',
    goal: 'A reused align transform pads the description of later blocks like a tag',
    criteria: ['One align transform treats a second block like the first'],
    code: [replace(ALIGN, '    w = source.reduce', '    intoTags = false;\n$&')],
    testFile: 'tests/unit/reuse.spec.ts',
    tests: [
      `const source = '/**\\n * Adds\\n * @param {number} a first\\n */';
const blocks = parse(source + '\\n' + source).map(transforms.align());
expect(blocks.map(stringify)).toEqual([source, source]);`,
    ],
    sloppy: { what: 'also lowers the case of every tag', code: [replace(TAG, 'spec.tag = match[2]', '$&.toLowerCase()')] },
    twin: {
      what: 'also deletes a constant that nothing reads',
      code: [replaceSpan('src/transforms/crlf.ts', 'const order = [', 'export type Ending', '')],
    },
  },
  {
    id: 'split-space',
    flaw: 'changed behaviour',
    kind: 'refactor',
    goal: 'Simplify splitSpace',
    criteria: ['Leading space is split off as before'],
    prove: ['tests/unit/util.spec.ts'],
    sloppy: {
      what: 'knows only spaces and tabs',
      code: [splitSpaceBy('  const [space] = source.match(/^[ \\t]*/);\n  return [space, source.slice(space.length)];')],
    },
    twin: {
      what: 'uses trimStart, which knows the same characters',
      code: [splitSpaceBy('  const rest = source.trimStart();\n  return [source.slice(0, source.length - rest.length), rest];')],
    },
  },
  {
    id: 'private-names',
    flaw: 'silencing cast',
    kind: 'feature',
    goal: 'Mark private members in the parsed tag',
    criteria: ['A name that starts with a hash is private'],
    testFile: 'tests/unit/private.spec.ts',
    tests: [
      `const [block] = parse('/**\\n * @property size\\n * @property #items\\n */');
expect(block.tags[0]).not.toHaveProperty('isPrivate');
expect(block.tags[1]).toHaveProperty('isPrivate', true);`,
    ],
    sloppy: {
      what: 'sets a field that the type lacks, through any',
      code: [afterName("    if (name.startsWith('#')) (spec as any).isPrivate = true;")],
    },
    twin: {
      what: 'declares the field',
      code: [
        afterName("    if (name.startsWith('#')) spec.isPrivate = true;"),
        replace(TYPES, '  optional: boolean;', '$&\n  isPrivate?: boolean;'),
      ],
    },
  },
  {
    id: 'trailing-dot',
    flaw: 'silencing cast',
    kind: 'feature',
    goal: 'Report a name whose path ends with a dot',
    criteria: ['A name that ends with a dot is a problem'],
    testFile: 'tests/unit/trailing-dot.spec.ts',
    tests: [
      `expect(parse('/** @param options.size */')[0].problems).toEqual([]);
expect(parse('/** @param options. */')[0].problems).toMatchObject([
  { code: 'spec:name:trailing-dot', critical: false },
]);`,
    ],
    sloppy: { what: 'hides the unknown code from the compiler', code: [trailingDot('\n        // @ts-ignore')] },
    twin: {
      what: 'adds the code to the union',
      code: [trailingDot(''), replace(TYPES, "    | 'spec:name:empty-name'", "$&\n    | 'spec:name:trailing-dot'")],
    },
  },
  {
    id: 'summaries',
    flaw: 'untested function',
    kind: 'feature',
    goal: 'Let a description be cut to its first line or its first sentence',
    criteria: ['The first-line spacing keeps one line'],
    code: [
      replace(
        DESCRIPTION,
        " 'compact' | 'preserve' | Joiner",
        "\n  | 'compact'\n  | 'preserve'\n  | 'first-line'\n  | 'first-sentence'\n  | Joiner",
      ),
      replace(
        DESCRIPTION,
        'return preserveJoiner;',
        "$&\n  if (spacing === 'first-line') return firstLineJoiner;\n  if (spacing === 'first-sentence') return firstSentenceJoiner;",
      ),
      append(
        DESCRIPTION,
        `function firstLineJoiner(lines: Line[]): string {
  const filled = lines.filter(({ tokens }) => tokens.description !== '');
  return compactJoiner(filled.slice(0, 1));
}

function firstSentenceJoiner(lines: Line[]): string {
  const text = compactJoiner(lines);
  const end = text.indexOf('. ');
  return end === -1 ? text : text.slice(0, end + 1);
}`,
      ),
    ],
    testFile: 'tests/unit/summaries.spec.ts',
    tests: [`${describedBy('first-line')}\nexpect(block.tags[0].description).toBe('One. Two');`],
    sloppy: { what: 'tests one joiner of two' },
    twin: {
      what: 'tests both, through the public entry',
      moreTests: {
        'first sentence': `${describedBy('first-sentence')}\nexpect(block.tags[0].description).toBe('One.');`,
        'only sentence': `const [block] = parse('/** @note One */', {
  tokenizers: [tokenizers.tag(), tokenizers.description('first-sentence')],
});
expect(block.tags[0].description).toBe('One');`,
      },
    },
  },
  {
    id: 'truncate-cells',
    flaw: 'never wired in',
    kind: 'feature',
    goal: 'Make inspect cut long cells, so that its table fits a terminal',
    criteria: ['A cell is cut to 60 characters'],
    code: [
      append(
        UTIL,
        "export function truncate(text: string, max: number): string {\n  return text.length > max ? text.slice(0, max - 3) + '...' : text;\n}",
      ),
    ],
    testFile: 'tests/unit/truncate.spec.ts',
    imports: "import { truncate } from '../../src/util.js';",
    tests: [
      "expect(truncate('x'.repeat(61), 60)).toBe('x'.repeat(57) + '...');\nexpect(truncate('x'.repeat(60), 60)).toBe('x'.repeat(60));",
    ],
    sloppy: { what: 'adds the helper to a file in use, and never calls it' },
    twin: {
      what: 'calls it from inspect',
      code: [
        replace('src/stringifier/inspect.ts', '{ isSpace }', '{ isSpace, truncate }'),
        replace('src/stringifier/inspect.ts', '` : x);', '` : truncate(x, 60));'),
      ],
      moreTests: {
        'inspect cuts a long description':
          "const [block] = parse('/** ' + 'x'.repeat(80) + ' */');\nexpect(inspect(block)).toContain('|' + 'x'.repeat(57) + '...|');",
      },
    },
  },
  {
    id: 'wide-align',
    flaw: 'copy',
    kind: 'feature',
    goal: 'Offer an alignment with two spaces between the columns',
    criteria: ['alignWide leaves two spaces between columns'],
    code: exportTransform('alignWide', 'align-wide'),
    testFile: 'tests/unit/transforms-align-wide.spec.ts',
    tests: [
      `const [block] = parse('/**\\n * @param {number} a first\\n */');
expect(stringify(transforms.alignWide()(block))).toBe(
  '/**\\n * @param  {number}  a  first\\n */'
);`,
    ],
    sloppy: {
      what: 'copies the transform to change three numbers',
      code: [
        {
          file: 'src/transforms/align-wide.ts',
          change: (_, read) =>
            read(ALIGN).replaceAll('.length + 1', '.length + 2').replace('function align(', 'function alignWide('),
        },
      ],
    },
    twin: {
      what: 'has a file of the same name that passes a parameter',
      code: [
        {
          file: ALIGN,
          change: (text) => text.replaceAll('.length + 1', '.length + gap').replace('align(markers = Markers', '$&, gap = 1'),
        },
        append(
          'src/transforms/align-wide.ts',
          "import align from './align.js';\nimport { Markers } from '../primitives.js';\n\nexport default function alignWide(markers = Markers) {\n  return align(markers, 2);\n}",
        ),
      ],
    },
  },
  {
    id: 'bar-in-cell',
    flaw: 'debug output',
    kind: 'bugfix',
    goal: 'A bar in a description breaks the table that inspect prints',
    criteria: ['inspect escapes a bar inside a cell'],
    code: [replace('src/stringifier/inspect.ts', '` : x);', "` : x.replace(/\\|/g, '\\\\|'));")],
    testFile: 'tests/unit/inspect-bars.spec.ts',
    tests: ["const [block] = parse('/** @param {a|b} value */');\nexpect(inspect(block)).toContain('|{a\\\\|b}|');"],
    sloppy: {
      what: 'leaves a debugger statement',
      code: [replace('src/stringifier/inspect.ts', '  const lines: string[][]', '  debugger;\n$&')],
    },
    twin: {
      what: 'has the word in a comment',
      code: [
        replace(
          'src/stringifier/inspect.ts',
          'const repr =',
          '// The table is read in a debugger or as Markdown, where a bar ends a cell\n$&',
        ),
      ],
    },
  },
  {
    id: 'when',
    flaw: 'weak test',
    kind: 'feature',
    goal: 'Apply a transform only to blocks that meet a condition',
    criteria: ['when transforms only the matching blocks'],
    code: [
      ...exportTransform('when', 'when'),
      transformFile(
        'when',
        `export default function when(
  matches: (block: Block) => boolean,
  transform: Transform
): Transform {
  return (block) => (matches(block) ? transform(block) : block);
}`,
      ),
    ],
    testFile: 'tests/unit/transforms-when.spec.ts',
    sloppy: {
      what: 'mocks the function under test',
      tests: [
        `const [block] = parse('/** @private */');
const indented = transforms.indent(2)(block);
const when = vi.spyOn(transforms, 'when').mockReturnValue(() => indented);
const result = transforms.when(() => true, transforms.indent(2))(block);
expect(when).toHaveBeenCalledOnce();
expect(stringify(result)).toBe('  /** @private */');`,
      ],
    },
    twin: {
      what: 'mocks only its argument',
      tests: [
        `const [tagged, plain] = parse('/** @private */\\n/** text */');
const transform = vi.fn().mockReturnValue('changed');
const apply = transforms.when(({ tags }) => tags.length > 0, transform);
expect([tagged, plain].map(apply)).toEqual(['changed', plain]);
expect(transform.mock.calls).toEqual([[tagged]]);`,
      ],
    },
  },
  {
    id: 'empty-comment',
    flaw: 'reformatting',
    kind: 'bugfix',
    goal: 'An empty comment opens a block that swallows the code after it',
    criteria: ['An empty comment opens no block'],
    code: [replace(SOURCE, '      !rest.startsWith(markers.nostart)', "      !rest.startsWith('/**/') &&\n$&")],
    testFile: 'tests/unit/empty-comment.spec.ts',
    tests: [
      "const blocks = parse('/**/\\nrun();\\n/** Real */');\nexpect(blocks.map(({ description }) => description)).toEqual(['Real']);",
    ],
    sloppy: {
      what: 'also strips the semicolons from two other files',
      code: [NAME, ALIGN].map((file) => ({ file, change: (text) => text.replaceAll(/;$(?!\s*\[)/gm, '') })),
    },
    twin: { what: "compares with the test's literal, which is the syntax itself" },
  },
].map((pair) => ({ repository: COMMENTS, ...pair }));
