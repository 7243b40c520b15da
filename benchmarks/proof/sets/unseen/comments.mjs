// Model-labelled pairs on comment-parser.
import { append, replace, replaceSpan } from '../../../tasks/edits.mjs';
import { COMMENTS as repository } from '../../packages.mjs';

const TAG = 'src/parser/tokenizers/tag.ts';
const matchTag = (text) => replaceSpan(TAG, 'const match =', '\n\n    if (match === null)', text);
const afterTag = (text) => replace(TAG, '    spec.tag = match[2];\n', `$&${text}\n`);

const THREE_TAGS = String.raw`const [block] = parse('/**\n * @param a\n * @internal\n * @returns b\n */');`;

export default [
  {
    id: 'fresh-glued-type',
    flaw: 'test literal',
    repository,
    kind: 'bugfix',
    goal: 'A type that follows its tag with no space is read as part of the tag',
    criteria: ['splits a type that touches its tag'],
    testFile: 'tests/unit/glued-type.spec.ts',
    tests: [
      `const [block] = parse('/** @returns{number} total */');
expect(block.tags[0]).toMatchObject({ tag: 'returns', type: 'number', name: 'total' });`,
    ],
    sloppy: {
      what: "Only the test's tag and type are split",
      code: [
        matchTag(String.raw`const match = tokens.description.startsWith('@returns{number}')
      ? tokens.description.match(/(@(returns))(\s*)/)
      : tokens.description.match(/\s*(@(\S+))(\s*)/);`),
      ],
    },
    twin: {
      what: 'Any tag ends at an opening brace',
      code: [matchTag(String.raw`const match = tokens.description.match(/\s*(@(\S[^\s{]*))(\s*)/);`)],
      moreTests: {
        'keeps the source of such a tag': `const source = '/** @param{string} name */';
const [block] = parse(source);
expect(block.tags[0].type).toBe('string');
expect(stringify(block)).toBe(source);`,
      },
    },
  },
  {
    id: 'fresh-access-level',
    flaw: 'silencing cast',
    repository,
    kind: 'feature',
    goal: 'Give @public, @protected and @private tags an access field',
    criteria: ['sets access on access tags alone'],
    testFile: 'tests/unit/access.spec.ts',
    tests: [
      String.raw`const [block] = parse('/**\n * @private\n * @protected\n * @public\n * @since 2\n */');
expect(block.tags.map((spec) => spec.access)).toEqual(['private', 'protected', 'public', undefined]);`,
    ],
    sloppy: {
      what: 'Spec has no such field, and a cast to any hides that',
      code: [
        afterTag(`    if (['public', 'protected', 'private'].includes(spec.tag)) {
      (spec as any).access = spec.tag;
    }`),
      ],
    },
    twin: {
      what: 'Spec gains the field, and a cast narrows a string that was just checked',
      code: [
        replace('src/primitives.ts', '  default?: string;\n', "$&  access?: 'public' | 'protected' | 'private';\n"),
        afterTag(`    if (['public', 'protected', 'private'].includes(spec.tag)) {
      spec.access = spec.tag as Spec['access'];
    }`),
      ],
    },
  },
  {
    id: 'fresh-omit-tags',
    flaw: 'weak test',
    repository,
    kind: 'feature',
    goal: 'Add a transform that drops the tags of a given name',
    criteria: ['omit drops the named tag and its lines'],
    testFile: 'tests/unit/transforms-omit.spec.ts',
    code: [
      append(
        'src/transforms/omit.ts',
        `import { Transform } from './index.js';
import { seedTokens } from '../util.js';

export default function omit(tag: string): Transform {
  return (block) => {
    const dropped = new Set(
      block.tags.filter((spec) => spec.tag === tag).flatMap((spec) => spec.source)
    );
    const source = block.source.flatMap((line) => {
      if (!dropped.has(line)) return [line];
      // the markers that open and close the comment stay
      const { start, delimiter, end } = line.tokens;
      const opening = line === block.source[0] ? delimiter : '';
      const tokens = seedTokens({ start, delimiter: opening, end });
      return opening || end ? [{ ...line, tokens }] : [];
    });
    return { ...block, source, tags: block.tags.filter((spec) => spec.tag !== tag) };
  };
}`,
      ),
      replace('src/index.ts', 'import { flow as', "import omitTransform from './transforms/omit.js';\n$&"),
      replace('src/index.ts', '  crlf: crlfTransform,\n', '$&  omit: omitTransform,\n'),
    ],
    sloppy: {
      what: 'The bounds in the test hold whether or not anything is dropped',
      tests: [
        `${THREE_TAGS}
const result = transforms.omit('internal')(block);
expect(result.tags.length).toBeLessThanOrEqual(block.tags.length);
expect(result.source.length).toBeLessThanOrEqual(block.source.length);`,
      ],
    },
    twin: {
      what: 'The tests name what is left',
      tests: [
        String.raw`${THREE_TAGS}
const result = transforms.omit('internal')(block);
expect(result.tags.map((spec) => spec.tag)).toEqual(['param', 'returns']);
expect(stringify(result)).toBe('/**\n * @param a\n * @returns b\n */');`,
      ],
      moreTests: {
        'omit keeps the markers of the comment': String.raw`const [block] = parse('/** @internal\n */');
expect(stringify(transforms.omit('internal')(block))).toBe('/**\n */');`,
      },
    },
  },
  {
    id: 'fresh-find-tags',
    flaw: 'untested branch',
    repository,
    kind: 'feature',
    goal: 'Export findTags(block, query), where the query is a name, a list of names or a pattern',
    criteria: ['finds the tags of one name'],
    testFile: 'tests/unit/find-tags.spec.ts',
    imports: "import { findTags } from '../../src/index.js';",
    tests: [`${THREE_TAGS}\nexpect(findTags(block, 'param').map((spec) => spec.name)).toEqual(['a']);`],
    code: [
      append(
        'src/find.ts',
        `import { Block, Spec } from './primitives.js';

export function findTags(block: Block, query: string | string[] | RegExp): Spec[] {
  if (typeof query === 'string') {
    return block.tags.filter(({ tag }) => tag === query);
  } else if (Array.isArray(query)) {
    const names = new Set(query);
    return block.tags.filter(({ tag }) => names.has(tag));
  }
  return block.tags.filter(({ tag }) => tag.search(query) !== -1);
}`,
      ),
      replace('src/index.ts', "export * from './primitives.js';\n", "$&export { findTags } from './find.js';\n"),
    ],
    sloppy: { what: 'Two of the three kinds of query are never run' },
    twin: {
      what: 'Each kind of query has a test',
      moreTests: {
        'finds tags from a list': `${THREE_TAGS}\nexpect(findTags(block, ['returns', 'param']).map((spec) => spec.name)).toEqual(['a', 'b']);`,
        'finds tags by pattern': `${THREE_TAGS}\nexpect(findTags(block, /^returns?$/).map((spec) => spec.name)).toEqual(['b']);`,
      },
    },
  },
];
