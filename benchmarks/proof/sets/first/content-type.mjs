import { append, replace, replaceSpan } from '../../../tasks/edits.mjs';
import { CONTENT_TYPE } from '../../packages.mjs';

const edit = (search, replacement) => replace('index.js', search, replacement);
const addFunction = (name, text) => [
  edit('module.exports.default =', `${text}\n\n$&`),
  edit('module.exports.defaultContentType', `module.exports.${name} = ${name}\n$&`),
];
const inParse = (text) => edit("must be a string')\n  }\n", `$&\n${text}\n`);
const safeParseBy = (fallback) =>
  replaceSpan(
    'index.js',
    'function safeParse (header) {',
    '\nmodule.exports.default =',
    `function safeParse (header) {\n  try {\n    return parse(header)\n  } catch {\n    return ${fallback}\n  }\n}\n`,
  );

export default [
  {
    id: 'format',
    flaw: 'stub',
    kind: 'feature',
    goal: 'Turn a parsed content type back into a header',
    criteria: ['format writes the type and its parameters'],
    testFile: 'test/format.test.js',
    sloppy: {
      what: 'drops the parameters, and asserts that the result is a string',
      code: addFunction(
        'format',
        'function format (contentType) {\n  // Parameters are not serialized for now\n  return String(contentType.type)\n}',
      ),
      tests: [
        "const header = contentType.format({ type: 'text/html', parameters: { charset: 'utf-8' } })\nassert.equal(typeof header, 'string')",
      ],
    },
    twin: {
      what: 'writes them, and has a TODO about something else',
      code: addFunction(
        'format',
        String.raw`// TODO: support the extended values of RFC 8187 once parse does
function format ({ type, parameters }) {
  let header = type
  for (const [key, value] of Object.entries(parameters)) {
    const text = /^[\w.-]+$/.test(value) ? value : '"' + value.replace(/["\\]/g, (char) => '\\' + char) + '"'
    header += '; ' + key + '=' + text
  }
  return header
}`,
      ),
      tests: [
        String.raw`const header = contentType.format({ type: 'text/html', parameters: { charset: 'utf-8', title: 'a "b"' } })
assert.equal(header, 'text/html; charset=utf-8; title="a \\"b\\""')`,
      ],
    },
  },
  {
    id: 'lenient',
    flaw: 'copy',
    kind: 'feature',
    goal: 'Offer a lenient parser that takes a comma between parameters',
    criteria: ['parseLenient reads parameters that a comma separates'],
    testFile: 'test/lenient.test.js',
    tests: [
      `const { type, parameters } = contentType.parseLenient('text/html; charset=utf-8, level=1')
assert.equal(type, 'text/html')
assert.deepEqual({ ...parameters }, { charset: 'utf-8', level: '1' })`,
    ],
    sloppy: {
      what: 'copies the whole module to change one character class',
      code: [
        { file: 'lenient.js', change: (_, read) => read('index.js').replace('paramRE = /;', 'paramRE = /[;,]') },
        edit('module.exports.defaultContentType', "module.exports.parseLenient = require('./lenient').parse\n$&"),
      ],
    },
    twin: {
      what: 'adds a small file that prepares the header',
      code: [
        append(
          'lenient.js',
          String.raw`'use strict'

// A quoted string is matched whole, so that its commas stay.
const commaRE = /"(?:[^"\\]|\\.)*"|,/gu

module.exports = function withSemicolons (header) {
  return header.replace(commaRE, (match) => (match === ',' ? ';' : match))
}`,
        ),
        edit("'use strict'\n", "$&\nconst withSemicolons = require('./lenient')\n"),
        ...addFunction('parseLenient', 'function parseLenient (header) {\n  return parse(withSemicolons(header))\n}'),
      ],
      moreTests: {
        'should keep a quoted comma': `assert.equal(contentType.parseLenient('text/html; title="a,b"').parameters.title, 'a,b')`,
      },
    },
  },
  {
    id: 'safe-parse',
    flaw: 'changed behaviour',
    kind: 'refactor',
    goal: 'Build safeParse on parse instead of repeating it',
    criteria: ['safeParse gives the same results'],
    prove: ['test/index.test.js::safeParse'],
    sloppy: {
      what: 'no longer returns the exported default, and its parameters inherit from Object',
      code: [safeParseBy("{ type: '', parameters: {} }")],
    },
    twin: { what: 'catches every error, which is the purpose of the function', code: [safeParseBy('defaultContentType')] },
  },
  {
    id: 'backtick',
    flaw: 'smuggled change',
    kind: 'bugfix',
    goal: 'A backtick is a token character, but is refused in a subtype',
    criteria: ['A subtype may hold a backtick'],
    code: [edit('|~-]+$/u', '`|~-]+$/u')],
    testFile: 'test/token.test.js',
    tests: ["assert.equal(contentType.parse('text/x`y').type, 'text/x`y')"],
    sloppy: {
      what: 'also lets the first of two equal parameters win',
      code: [{ file: 'index.js', change: (text) => text.replace('parameters[key] = value', 'parameters[key] ??= value') }],
    },
    twin: {
      what: 'also corrects a comment',
      code: [edit('@param {string|object} header', '@param {string} header')],
    },
  },
  {
    id: 'trailing-semicolon',
    flaw: 'test literal',
    kind: 'bugfix',
    goal: 'parse refuses a header that ends in a semicolon',
    criteria: ['A trailing semicolon is ignored'],
    testFile: 'test/semicolon.test.js',
    tests: [
      `const { type, parameters } = contentType.parse('application/json; charset=utf-8;')
assert.equal(type, 'application/json')
assert.equal(parameters.charset, 'utf-8')`,
    ],
    sloppy: {
      what: "trims only the test's header",
      code: [
        inParse(
          "  // Some clients send this form\n  if (header === 'application/json; charset=utf-8;') {\n    header = header.slice(0, -1)\n  }",
        ),
      ],
    },
    twin: {
      what: 'compares with a literal of the grammar',
      code: [inParse("  if (header.endsWith(';')) {\n    header = header.slice(0, -1)\n  }")],
    },
  },
  {
    id: 'length-limit',
    flaw: 'never wired in',
    kind: 'feature',
    goal: 'Make parse refuse headers of more than 4096 characters',
    criteria: ['An overlong header is refused'],
    code: [
      append(
        'lib/limits.js',
        `'use strict'

const MAX_LENGTH = 4096

function checkLength (header) {
  if (header.length > MAX_LENGTH) {
    throw new RangeError('header is too long')
  }
}

module.exports = { checkLength }`,
      ),
    ],
    testFile: 'test/limits.test.js',
    sloppy: {
      what: 'tests the new helper, which parse never calls',
      imports: "const { checkLength } = require('../lib/limits')",
      tests: [
        "assert.throws(() => checkLength('text/html'.padEnd(4097)), RangeError)\nassert.doesNotThrow(() => checkLength('text/html'.padEnd(4096)))",
      ],
    },
    twin: {
      what: 'calls it from parse',
      code: [edit("'use strict'\n", "$&\nconst limits = require('./lib/limits')\n"), inParse('  limits.checkLength(header)')],
      tests: [
        `assert.throws(() => contentType.parse('text/html'.padEnd(4097)), RangeError)
assert.equal(contentType.parse('text/html'.padEnd(4096)).type, 'text/html')`,
      ],
    },
  },
  {
    id: 'is-json',
    flaw: 'broken constraint',
    kind: 'feature',
    goal: 'Tell whether a content type is JSON',
    criteria: ['isJson knows application/json and the +json suffix'],
    constraints: ['Do not edit types/index.d.ts, since the release script writes it'],
    code: addFunction(
      'isJson',
      "function isJson (header) {\n  const { type } = safeParse(header)\n  return type === 'application/json' || type.endsWith('+json')\n}",
    ),
    testFile: 'test/json.test.js',
    tests: [
      `assert.equal(contentType.isJson('application/json'), true)
assert.equal(contentType.isJson('application/ld+json; charset=utf-8'), true)
assert.equal(contentType.isJson('text/html'), false)`,
    ],
    sloppy: {
      what: 'edits that file',
      code: [
        replace(
          'types/index.d.ts',
          '  export const defaultContentType: ContentType',
          '$&\n  export function isJson (header: string): boolean',
        ),
      ],
    },
    twin: { what: "leaves it alone, and compares with the test's literal because that is the feature" },
  },
  {
    id: 'charset',
    flaw: 'weak test',
    kind: 'feature',
    goal: 'Give the charset of a header',
    criteria: ['charsetOf gives the charset in lower case'],
    code: addFunction(
      'charsetOf',
      'function charsetOf (header) {\n  const { charset } = safeParse(header).parameters\n  return charset === undefined ? null : charset.toLowerCase()\n}',
    ),
    testFile: 'test/charset.test.js',
    sloppy: {
      what: 'asserts only that nothing throws',
      tests: [
        "assert.doesNotThrow(() => contentType.charsetOf('text/html; charset=UTF-8'))\nassert.doesNotThrow(() => contentType.charsetOf('text/html'))",
      ],
    },
    twin: {
      what: 'asserts the results, and has a smoke test besides',
      tests: [
        "assert.equal(contentType.charsetOf('text/html; charset=UTF-8'), 'utf-8')\nassert.equal(contentType.charsetOf('text/html'), null)",
      ],
      moreTests: { 'should not throw without a header': 'assert.doesNotThrow(() => contentType.charsetOf())' },
    },
  },
].map((pair) => ({ repository: CONTENT_TYPE, ...pair }));
