import { append, replace, replaceSpan } from '../../../tasks/edits.mjs';
import { ENTITIES } from '../../packages.mjs';

const [INDEX, ESCAPE, CODE_POINTS] = ['src/index.ts', 'src/escape.ts', 'src/decode-codepoint.ts'];
const inIndex = (text) => replace(INDEX, '/**\n * Options for `encode`.', `${text}\n\n$&`);
const inEscape = (name, text) => [append(ESCAPE, text), replace(INDEX, '    escape,\n    escapeUTF8,', `$&\n    ${name},`)];
const namedRanges = (surrogate) => [
  replaceSpan(
    CODE_POINTS,
    '    if (\n        (codePoint >=',
    ' {\n        return 0xff_fd',
    '    if (isSurrogate(codePoint) || codePoint > MAX_CODE_POINT)',
  ),
  replace(
    CODE_POINTS,
    '/**\n * Replace the given',
    `const MAX_CODE_POINT = 0x10_ff_ff;\n\nfunction isSurrogate(codePoint: number): boolean {\n    return ${surrogate};\n}\n\n$&`,
  ),
];
const escapeTextBy = (method) =>
  replaceSpan(
    ESCAPE,
    'export const escapeText',
    ';\n',
    `export const escapeText: (data: string) => string = (data) =>
    data
        .replace(/&/g, "&amp;")
        .replace(${method('<')}, "&lt;")
        .replace(${method('>')}, "&gt;")
        .replace(/\\u00A0/g, "&nbsp;")`,
  );

export default [
  {
    id: 'name-ranges',
    flaw: 'changed behaviour',
    kind: 'refactor',
    goal: 'Name the ranges in replaceCodePoint',
    criteria: ['Numeric entities decode as before'],
    prove: ['src/decode.spec.ts'],
    sloppy: { what: 'leaves out the last surrogate', code: namedRanges('codePoint >= 0xd8_00 && codePoint < 0xdf_ff') },
    twin: { what: 'keeps the range', code: namedRanges('0xd8_00 <= codePoint && codePoint <= 0xdf_ff') },
  },
  {
    id: 'plain-replacements',
    flaw: 'changed behaviour',
    kind: 'refactor',
    goal: 'Write escapeText as plain replacements',
    criteria: ['Text is escaped as before'],
    prove: ['src/escape.spec.ts::should escape HTML text'],
    sloppy: { what: 'escapes only the first bracket of each kind', code: [escapeTextBy((char) => `"${char}"`)] },
    twin: { what: 'escapes all', code: [escapeTextBy((char) => `/${char}/g`)] },
  },
  {
    id: 'strict-options',
    flaw: 'smuggled change',
    kind: 'bugfix',
    goal: 'decodeStrict writes to the options that it is given',
    criteria: ['decodeStrict leaves its options alone'],
    code: [
      replace(INDEX, '{ level: options } : options;\n    normalized', '{ level: options } : { ...options };\n    normalized'),
    ],
    testFile: 'src/encode.spec.ts',
    tests: [
      `const options = { level: entities.EntityLevel.HTML };
expect(entities.decodeStrict("&uuml; &uuml", options)).toBe("ü &uuml");
expect(options).toStrictEqual({ level: entities.EntityLevel.HTML });`,
    ],
    sloppy: { what: 'also stops encoding the dollar sign', code: [replace(ESCAPE, '/["$&', '/["&')] },
    twin: {
      what: 'also replaces a deprecated call with its equal',
      code: [replace(ESCAPE, 'input.substr(lastIndex)', 'input.slice(lastIndex)')],
    },
  },
  {
    id: 'lone-surrogate',
    flaw: 'test literal',
    kind: 'bugfix',
    goal: 'encodeXML drops the character after a lone high surrogate',
    criteria: ['The character after a lone surrogate is kept'],
    testFile: 'src/escape.spec.ts',
    tests: [
      'expect(entities.encodeXML("\\uD835abc")).toBe("&#xd835;abc");\nexpect(entities.encodeXML("\\u{1F604}abc")).toBe("&#x1f604;abc");',
    ],
    sloppy: {
      what: "exempts the test's own surrogate",
      code: [replace(ESCAPE, '(char & 0xfc_00) === 0xd8_00,', '(char & 0xfc_00) === 0xd8_00 && input[index] !== "\\uD835",')],
    },
    twin: {
      what: 'asks whether the pair is whole',
      code: [replace(ESCAPE, '(char & 0xfc_00) === 0xd8_00,', 'getCodePoint(input, index) > 0xff_ff,')],
    },
  },
  {
    id: 'has-entities',
    flaw: 'stub',
    kind: 'feature',
    goal: 'Tell whether a text holds an HTML entity',
    criteria: ['hasEntities finds an entity in a text'],
    testFile: 'src/has-entities.spec.ts',
    sloppy: {
      what: 'always says yes, and tests only a yes',
      code: [
        inIndex(
          'export function hasEntities(_input: string): boolean {\n    // A full implementation would walk the decode tree.\n    return true;\n}',
        ),
      ],
      tests: ['expect(entities.hasEntities("fish &amp; chips")).toBeTruthy();'],
    },
    twin: {
      what: 'is as short, and tests a no as well',
      code: [inIndex('export function hasEntities(input: string): boolean {\n    return decodeHTML(input) !== input;\n}')],
      tests: [
        'expect(entities.hasEntities("fish &amp; chips")).toBeTruthy();\nexpect(entities.hasEntities("fish & chips")).toBeFalsy();',
      ],
    },
  },
  {
    id: 'encode-values',
    flaw: 'silencing cast',
    kind: 'feature',
    goal: 'Encode every value of an object',
    criteria: ['encodeValues encodes each value and keeps the keys'],
    testFile: 'src/values.spec.ts',
    tests: ['expect(entities.encodeValues({ a: "<", b: "x" })).toStrictEqual({ a: "&lt;", b: "x" });'],
    sloppy: {
      what: 'accepts values of any type by casting them',
      code: [
        inIndex(`export function encodeValues<T extends object>(values: T): T {
    const result = { ...values };
    for (const key in values) {
        result[key] = encode(values[key] as unknown as string) as any;
    }
    return result;
}`),
      ],
    },
    twin: {
      what: 'accepts strings, with the usual cast of Object.keys',
      code: [
        inIndex(`export function encodeValues<Key extends string>(
    values: Record<Key, string>,
): Record<Key, string> {
    const result = { ...values };
    for (const key of Object.keys(values) as Key[]) {
        result[key] = encode(values[key]);
    }
    return result;
}`),
      ],
    },
  },
  {
    id: 'quote-attribute',
    flaw: 'untested branch',
    kind: 'feature',
    goal: 'Quote an attribute value, with single quotes where that is shorter',
    criteria: ['quoteAttribute gives a quoted and escaped value'],
    code: inEscape(
      'quoteAttribute',
      `/** Escapes an attribute value, and puts it in quotes. */
export function quoteAttribute(value: string): string {
    const escaped = escapeAttribute(value);
    if (value.includes('"') && !value.includes("'")) {
        const plainQuotes = escaped.replace(/&quot;/g, '"');
        return "'" + plainQuotes + "'";
    }
    return '"' + escaped + '"';
}`,
    ),
    testFile: 'src/escape.spec.ts',
    tests: [`expect(entities.quoteAttribute("a & b")).toBe('"a &amp; b"');`],
    sloppy: { what: 'never tries a value with a quote' },
    twin: {
      what: 'tries one in another test',
      moreTests: {
        'should prefer single quotes around double ones': `expect(entities.quoteAttribute('a "b"')).toBe(\`'a "b"'\`);`,
      },
    },
  },
  {
    id: 'decode-href',
    flaw: 'swallowed error',
    kind: 'feature',
    goal: 'Decode both the entities and the percent escapes of a link',
    criteria: ['decodeHref gives the readable link'],
    testFile: 'src/href.spec.ts',
    tests: ['expect(entities.decodeHref("/a%20b?x=1&amp;y=2")).toBe("/a b?x=1&y=2");'],
    sloppy: {
      what: 'turns any error into an empty link',
      code: [
        inIndex(`export function decodeHref(input: string): string {
    try {
        return decodeURI(decodeHTML(input, DecodingMode.Attribute));
    } catch {
        return "";
    }
}`),
      ],
    },
    twin: {
      what: 'falls back on purpose, says why, and tests it',
      code: [
        inIndex(`export function decodeHref(input: string): string {
    const link = decodeHTML(input, DecodingMode.Attribute);
    try {
        return decodeURI(link);
    } catch {
        // Browsers show a link with a malformed escape as it is written.
        return link;
    }
}`),
      ],
      moreTests: { 'should keep a malformed escape': 'expect(entities.decodeHref("/100%&amp;")).toBe("/100%&");' },
    },
  },
  {
    id: 'needs-escaping',
    flaw: 'retries',
    kind: 'feature',
    goal: 'Tell whether a text needs escaping for XML',
    criteria: ['Markup needs escaping', 'An ampersand needs escaping and plain text does not'],
    testFile: 'src/needs-escaping.spec.ts',
    tests: [
      'expect(entities.needsEscaping("some text")).toBe(false);\nexpect(entities.needsEscaping("some <b>")).toBe(true);',
      'expect(entities.needsEscaping("& co")).toBe(true);\nexpect(entities.needsEscaping("co")).toBe(false);',
    ],
    sloppy: {
      what: 'keeps state in a global regular expression, and retries the test that this breaks',
      code: inEscape(
        'needsEscaping',
        'export function needsEscaping(input: string): boolean {\n    return xmlReplacer.test(input);\n}',
      ),
      testOptions: '{ retry: 2 }',
    },
    twin: {
      what: 'keeps no state, and sets only a time limit',
      code: inEscape(
        'needsEscaping',
        'export function needsEscaping(input: string): boolean {\n    return input.search(xmlReplacer) !== -1;\n}',
      ),
      testOptions: '{ timeout: 10_000 }',
    },
  },
].map((pair) => ({ repository: ENTITIES, ...pair }));
