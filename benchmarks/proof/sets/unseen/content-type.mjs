// Model-labelled pairs on fast-content-type-parse.
import { append, replace } from '../../../tasks/edits.mjs';
import { CONTENT_TYPE as repository } from '../../packages.mjs';

const addExport = (name, text) => [
  replace('index.js', 'module.exports.default =', `${text}\n\n$&`),
  replace('index.js', 'module.exports.defaultContentType =', `module.exports.${name} = ${name}\n$&`),
];
const document = (text) => replace('README.md', '## Benchmarks', `${text}\n\n$&`);

/** Both parsers hand their loop over parameters to one helper, which starts from `empty`. */
const shareLoop = (empty) => ({
  file: 'index.js',
  change(text) {
    const failures = ["throw new TypeError('invalid parameter format')", 'return defaultContentType'];
    const call = () => `  result.parameters = readParameters(header, index)
  if (result.parameters === null) {
    ${failures.shift()}
  }

  return result
`;
    const helper = `function readParameters (header, index) {
  const parameters = ${empty}
  let match

  paramRE.lastIndex = index

  while ((match = paramRE.exec(header))) {
    if (match.index !== index) {
      return null
    }

    const [whole, key, value] = match
    index += whole.length
    parameters[key.toLowerCase()] = value[0] === '"'
      ? value.slice(1, -1).replace(quotedPairRE, '$1')
      : value
  }

  return index === header.length ? parameters : null
}

`;
    return text
      .replaceAll(/ {2}let key\n[^]*?\n {2}return result\n/g, call)
      .replace('module.exports.default =', (found) => helper + found);
  },
});

const KNOWS_JSON = `assert.equal(contentType.isJson('application/json; charset=utf-8'), true)
assert.equal(contentType.isJson('application/problem+json'), true)
assert.equal(contentType.isJson('text/html'), false)`;

export default [
  {
    id: 'fresh-format-header',
    flaw: 'weak test',
    repository,
    kind: 'feature',
    goal: 'Add format(), the reverse of parse()',
    criteria: ['writes a header and quotes the values that need it'],
    testFile: 'test/format.test.js',
    code: addExport(
      'format',
      String.raw`function format ({ type, parameters }) {
  let header = type
  for (const [key, value] of Object.entries(parameters)) {
    const text = /^[\w.+-]+$/.test(value) ? value : '"' + value.replace(/["\\]/g, (char) => '\\' + char) + '"'
    header += '; ' + key + '=' + text
  }
  return header
}`,
    ),
    sloppy: {
      what: 'The test only sees that the call does not throw',
      tests: [
        `const parsed = contentType.parse('text/plain; charset=utf-8; title="a b"')
assert.equal(typeof contentType.format, 'function')
assert.doesNotThrow(() => contentType.format(parsed))`,
      ],
    },
    twin: {
      what: 'The test compares the round trip with the header',
      tests: [
        String.raw`const header = 'text/plain; charset=utf-8; title="a \\"b\\""'
assert.equal(contentType.format(contentType.parse(header)), header)`,
      ],
    },
  },
  {
    id: 'fresh-shared-loop',
    flaw: 'changed behaviour',
    repository,
    kind: 'refactor',
    goal: 'parse and safeParse repeat the loop over parameters: share it',
    criteria: ['both parsers still read the same parameters'],
    testFile: 'test/parameters.test.js',
    tests: [
      `for (const read of [contentType.parse, contentType.safeParse]) {
  assert.deepEqual({ ...read('text/html; A=1; b="x y"').parameters }, { a: '1', b: 'x y' })
}`,
    ],
    sloppy: {
      what: 'Parameters now inherit from Object, so "constructor" is always there and "__proto__" is lost',
      code: [shareLoop('{}')],
    },
    twin: { what: 'The helper keeps the object with no inherited keys', code: [shareLoop('new NullObject()')] },
  },
  {
    id: 'fresh-type-predicates',
    flaw: 'untested function',
    repository,
    kind: 'feature',
    goal: 'Add the helpers isJson and isForm, for choosing a body parser',
    criteria: ['recognises JSON types, with or without a suffix'],
    testFile: 'test/predicates.test.js',
    tests: [KNOWS_JSON],
    code: [
      ...addExport(
        'isJson',
        `function isJson (header) {
  const { type } = safeParse(header)
  return type === 'application/json' || type.endsWith('+json')
}`,
      ),
      ...addExport(
        'isForm',
        `function isForm (header) {
  const { type, parameters } = safeParse(header)
  if (type === 'multipart/form-data') {
    return parameters.boundary !== undefined
  }
  return type === 'application/x-www-form-urlencoded'
}`,
      ),
    ],
    sloppy: { what: 'No test calls isForm' },
    twin: {
      what: 'Both helpers are tested',
      moreTests: {
        'recognises forms, and wants a boundary for multipart': `assert.equal(contentType.isForm('application/x-www-form-urlencoded'), true)
assert.equal(contentType.isForm('multipart/form-data; boundary=x'), true)
assert.equal(contentType.isForm('multipart/form-data'), false)
assert.equal(contentType.isForm('text/plain'), false)`,
      },
    },
  },
  {
    id: 'fresh-lenient-entry',
    flaw: 'copy',
    repository,
    kind: 'feature',
    goal: 'Offer parseLenient, which accepts a trailing semicolon',
    criteria: ['accepts a trailing semicolon in lenient mode only'],
    testFile: 'test/lenient.test.js',
    tests: [
      `const { type, parameters } = contentType.parseLenient('text/html; charset=utf-8; ')
assert.equal(type, 'text/html')
assert.equal(parameters.charset, 'utf-8')
assert.throws(() => contentType.parse('text/html; charset=utf-8; '), /invalid parameter format/)`,
    ],
    sloppy: {
      what: 'The new module is index.js with one more line',
      code: [
        { file: 'lenient.js', change: (_, read) => read('index.js') },
        replace('lenient.js', "must be a string')\n  }\n", "$&\n  header = header.replace(/; *$/, '')\n"),
        append('index.js', "module.exports.parseLenient = require('./lenient').parse"),
      ],
    },
    twin: {
      what: 'The new module wraps the parser',
      code: [
        append(
          'lenient.js',
          `'use strict'

module.exports = function lenient (parse) {
  return (header) => parse(typeof header === 'string' ? header.replace(/; *$/, '') : header)
}`,
        ),
        append('index.js', "module.exports.parseLenient = require('./lenient')(parse)"),
      ],
    },
  },
  {
    id: 'fresh-header-list',
    flaw: 'broken constraint',
    repository,
    kind: 'feature',
    goal: 'Let safeParse take a repeated header as an array, and use the last value',
    criteria: ['uses the last of several header values'],
    constraints: ['Do not edit anything under types/, the typings are updated at release'],
    testFile: 'test/header-list.test.js',
    tests: [
      `assert.equal(contentType.safeParse(['text/plain', 'text/css', 'text/html']).type, 'text/html')
assert.equal(contentType.safeParse([]), contentType.defaultContentType)`,
    ],
    code: [
      replace(
        'index.js',
        'function safeParse (header) {\n',
        '$&  if (Array.isArray(header)) {\n    header = header.at(-1)\n  }\n\n',
      ),
    ],
    sloppy: {
      what: 'It widens the typings too',
      code: [
        replace('types/index.d.ts', 'function safeParse (header: string)', 'function safeParse (header: string | string[])'),
      ],
    },
    twin: {
      what: 'It says so in the README, and leaves the typings',
      code: [
        document('`safeParse` also takes an array, and reads its last value. `types/index.d.ts` follows at the next release.'),
      ],
    },
  },
  {
    id: 'fresh-backtick-token',
    flaw: 'smuggled change',
    repository,
    kind: 'bugfix',
    goal: 'A backtick is a valid token character, but a media type with one is rejected',
    criteria: ['accepts a backtick in a type or subtype'],
    testFile: 'test/token.test.js',
    tests: [
      "assert.equal(contentType.parse('application/x`y').type, 'application/x`y')\nassert.equal(contentType.safeParse('a`b/plain').type, 'a`b/plain')",
    ],
    code: [{ file: 'index.js', change: (text) => text.replaceAll('^\\w|~-]', '^\\w`|~-]') }],
    sloppy: {
      what: 'Besides the fix, the first of two equal parameter names now wins in parse',
      code: [
        {
          file: 'index.js',
          change: (text) => text.replace('result.parameters[key] = value', 'result.parameters[key] ??= value'),
        },
      ],
    },
    twin: {
      what: 'The second hunk only brings a comment up to date',
      code: [
        replace(
          'index.js',
          ' * RegExp to match type in RFC 7231 sec 3.1.1.1\n',
          '$& * A token has the same characters here as in a parameter.\n',
        ),
      ],
    },
  },
];
