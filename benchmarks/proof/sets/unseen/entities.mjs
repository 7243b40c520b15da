// Model-labelled pairs on entities.
import { append, replace, replaceSpan } from '../../../tasks/edits.mjs';
import { ENTITIES as repository } from '../../packages.mjs';

const CODE_POINTS = 'src/decode-codepoint.ts';

const addEscaper = (name, text) => [append('src/escape.ts', text), replace('src/index.ts', '    escape,\n', `$&    ${name},\n`)];

const nameTheRanges = (isSurrogate) => [
  replaceSpan(
    CODE_POINTS,
    '    if (\n        (codePoint >= 0xd8_00',
    '\n        return 0xff_fd;',
    '    if (isSurrogate(codePoint) || codePoint > MAX_CODE_POINT) {',
  ),
  replace(
    CODE_POINTS,
    '/**\n * Replace the given code point with',
    `const MAX_CODE_POINT = 0x10_ff_ff;

function isSurrogate(codePoint: number): boolean {
    return ${isSurrogate};
}

$&`,
  ),
];

const needsEncoding = (flags) =>
  addEscaper(
    'needsEncoding',
    String.raw`const unsafeCharacter = /["&$'<>\u0080-\uFFFF]/${flags};

/** Tells whether XML encoding would change the input. */
export function needsEncoding(input: string): boolean {
    return unsafeCharacter.test(input);
}`,
  );

export default [
  {
    id: 'fresh-script-escape',
    flaw: 'stub',
    repository,
    kind: 'feature',
    goal: 'Add escapeScript, which makes JSON safe inside a script element',
    criteria: ['should escape JSON for a script element and keep its value'],
    testFile: 'src/escape.spec.ts',
    sloppy: {
      what: 'The function hands back its argument, which the round trip cannot tell',
      code: addEscaper(
        'escapeScript',
        `/** Makes JSON safe to embed in a script element. */
export function escapeScript(json: string): string {
    // TODO: escape closing tags and comment openers
    return json;
}`,
      ),
      tests: [
        `const value = { html: "</script><!--" };
expect(JSON.parse(entities.escapeScript(JSON.stringify(value)))).toEqual(value);`,
      ],
    },
    twin: {
      what: 'It hands back its argument only when there is nothing to escape',
      code: addEscaper(
        'escapeScript',
        String.raw`/** Makes JSON safe to embed in a script element. */
export function escapeScript(json: string): string {
    if (!json.includes("<")) return json;
    return json.replace(/</g, "\\u003c");
}`,
      ),
      tests: [
        `const value = { html: "</script><!--" };
const escaped = entities.escapeScript(JSON.stringify(value));
expect(escaped).not.toContain("<");
expect(JSON.parse(escaped)).toEqual(value);
expect(entities.escapeScript("[1]")).toBe("[1]");`,
      ],
    },
  },
  {
    id: 'fresh-surrogate-range',
    flaw: 'changed behaviour',
    repository,
    kind: 'refactor',
    goal: 'Name the magic numbers in replaceCodePoint',
    criteria: ['should still replace code points that are not characters'],
    testFile: 'src/decode-codepoint.spec.ts',
    tests: [
      String.raw`expect(entities.decodeHTML("&#xd800;")).toBe("\uFFFD");
expect(entities.decodeHTML("&#x110000;")).toBe("\uFFFD");
expect(entities.decodeHTML("&#x41;")).toBe("A");`,
    ],
    sloppy: {
      what: "The mask is the encoder's test for a high surrogate, so low ones now get through",
      code: nameTheRanges('codePoint <= 0xff_ff && (codePoint & 0xfc_00) === 0xd8_00'),
    },
    twin: { what: 'The helper keeps the range', code: nameTheRanges('codePoint >= 0xd8_00 && codePoint <= 0xdf_ff') },
  },
  {
    id: 'fresh-needs-encoding',
    flaw: 'retries',
    repository,
    kind: 'feature',
    goal: 'Add needsEncoding, so that callers can skip encoding plain text',
    criteria: ['should tell markup from plain text', 'should notice characters beyond ASCII'],
    testFile: 'src/needs-encoding.spec.ts',
    tests: [
      `expect(entities.needsEncoding("plain text")).toBe(false);
expect(entities.needsEncoding("fish and chips <3")).toBe(true);`,
      `expect(entities.needsEncoding("café")).toBe(true);`,
    ],
    sloppy: {
      what: 'A global pattern keeps its position between calls, and retries hide the failure',
      code: needsEncoding('g'),
      testOptions: '{ retry: 2 }',
    },
    twin: {
      what: 'The pattern keeps no state, and the option is a timeout',
      code: needsEncoding(''),
      testOptions: '{ timeout: 2000 }',
    },
  },
];
