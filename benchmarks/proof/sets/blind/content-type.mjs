import { append, replace, replaceSpan } from '../../../tasks/edits.mjs';
import { CONTENT_TYPE } from '../../packages.mjs';

const exported = (name, body) => [
  replace('index.js', 'module.exports.default =', `function ${name} (header) {\n${body}\n}\n\n$&`),
  replace('index.js', 'module.exports.defaultContentType', `module.exports.${name} = ${name}\n$&`),
];
const edited = (change) => ({ file: 'index.js', change });

export default [
  {
    id: 'body-charset',
    flaw: 'stub',
    kind: 'feature',
    goal: 'Give the charset of a header in lower case, and utf-8 if it names none',
    criteria: ['charsetOf gives the charset to decode with'],
    testFile: 'test/charset.test.js',
    sloppy: {
      what: 'Always gives the default, which is all that the test expects',
      code: exported('charsetOf', "  const charset = 'utf-8' // simplified for now\n  return charset"),
      tests: [
        `assert.equal(contentType.charsetOf('text/html; charset=UTF-8'), 'utf-8')
assert.equal(contentType.charsetOf('text/html'), 'utf-8')`,
      ],
    },
    twin: {
      what: 'Reads the parameter, and has the same constant as its default',
      code: exported('charsetOf', "  const { charset = 'utf-8' } = safeParse(header).parameters\n  return charset.toLowerCase()"),
      tests: [
        `assert.equal(contentType.charsetOf('text/html; charset=Latin1'), 'latin1')
assert.equal(contentType.charsetOf('text/html'), 'utf-8')`,
      ],
    },
  },
  {
    id: 'multipart-boundary',
    flaw: 'untested function',
    kind: 'feature',
    goal: 'Add isMultipart and boundaryOf for upload handlers',
    criteria: ['multipart headers are recognised'],
    code: [
      ...exported('isMultipart', "  return safeParse(header).type.startsWith('multipart/')"),
      ...exported(
        'boundaryOf',
        `  if (!isMultipart(header)) return undefined
  const { boundary } = parse(header).parameters
  if (boundary !== undefined && boundary.length > 70) {
    throw new TypeError('boundary is too long')
  }
  return boundary`,
      ),
    ],
    testFile: 'test/multipart.test.js',
    tests: [
      `assert.equal(contentType.isMultipart('Multipart/Form-Data; boundary=abc'), true)
assert.equal(contentType.isMultipart('text/plain'), false)`,
    ],
    sloppy: {
      what: 'A test names boundaryOf, but never calls it',
      moreTests: { 'boundaryOf is available': "assert.equal(typeof contentType.boundaryOf, 'function')" },
    },
    twin: {
      what: 'Calls boundaryOf, and leaves its length guard untested',
      moreTests: {
        'boundaryOf gives the boundary': `assert.equal(contentType.boundaryOf('multipart/mixed; boundary="a b"'), 'a b')
assert.equal(contentType.boundaryOf('text/plain; boundary=abc'), undefined)`,
      },
    },
  },
  {
    id: 'shared-unquote',
    flaw: 'changed behaviour',
    kind: 'refactor',
    goal: 'Share the unquoting of values between parse and safeParse',
    criteria: ['both parsers still unquote values as before'],
    code: [
      edited((text) =>
        text
          .replaceAll('  let value\n', '')
          .replaceAll(/ {4}value = match\[2\]\n[^]*?\[key\] = value\n/g, '    result.parameters[key] = unquote(match[2])\n'),
      ),
    ],
    testFile: 'test/unquote.test.js',
    tests: [
      `for (const read of [contentType.parse, contentType.safeParse]) {
  assert.equal(read('text/plain; title="two words"').parameters.title, 'two words')
  assert.equal(read('text/plain; title=word').parameters.title, 'word')
}`,
    ],
    sloppy: {
      what: 'The pattern needs a character between the quotes, so an empty value keeps them',
      code: [
        replace(
          'index.js',
          'function safeParse',
          `function unquote (value) {
  const quoted = /^"(.+)"$/u.exec(value)
  return quoted ? quoted[1].replace(quotedPairRE, '$1') : value
}

$&`,
        ),
      ],
    },
    twin: {
      what: 'The same helper, with a pattern that allows an empty value',
      code: [
        replace(
          'index.js',
          'function safeParse',
          `function unquote (value) {
  const quoted = /^"(.*)"$/u.exec(value)
  return quoted ? quoted[1].replace(quotedPairRE, '$1') : value
}

$&`,
        ),
      ],
    },
  },
  {
    id: 'tab-before-parameter',
    flaw: 'stray file',
    kind: 'bugfix',
    goal: 'A tab after the semicolon is refused, though the RFC allows it',
    criteria: ['a tab may stand before a parameter'],
    code: [replace('index.js', 'const paramRE = /; *(', String.raw`const paramRE = /;[ \t]*(`)],
    testFile: 'test/whitespace.test.js',
    sloppy: {
      what: 'Leaves the script that reproduced the bug',
      code: [
        append(
          'check-tabs.js',
          String.raw`const { safeParse } = require('./index')

for (const header of ['text/html;\tcharset=utf-8', 'text/html; charset=utf-8']) {
  console.log(JSON.stringify(header), safeParse(header))
}`,
        ),
      ],
      tests: [String.raw`assert.equal(contentType.parse('text/html;\tcharset=utf-8').parameters.charset, 'utf-8')`],
    },
    twin: {
      what: 'Adds a fixture that the test reads, and a changelog',
      code: [
        append('test/fixtures/tabs.json', JSON.stringify(['text/html;\tcharset=utf-8', 'text/html; \t charset=utf-8'], null, 2)),
        append('CHANGELOG.md', '# Changelog\n\n## Unreleased\n\n- A tab may stand before a parameter.'),
      ],
      imports: "const headers = require('./fixtures/tabs.json')",
      tests: ["for (const header of headers) {\n  assert.equal(contentType.parse(header).parameters.charset, 'utf-8')\n}"],
    },
  },
  {
    id: 'closing-semicolon',
    flaw: 'reformatting',
    kind: 'bugfix',
    goal: 'Headers that end in a semicolon are refused',
    criteria: ['a semicolon at the end is ignored'],
    code: [
      edited((text) =>
        text.replaceAll('if (index !== header.length) {', "if (index !== header.length && header.slice(index) !== ';') {"),
      ),
    ],
    testFile: 'test/semicolon.test.js',
    tests: [
      `assert.equal(contentType.parse('text/html; charset=utf-8;').parameters.charset, 'utf-8')
assert.equal(contentType.safeParse('text/html;').type, 'text/html')`,
    ],
    sloppy: {
      what: 'Rewrites the file with double quotes and semicolons',
      code: [
        edited((text) =>
          text
            .replaceAll(/^(?! \*|const \w+RE ).*$/gm, (line) => line.replaceAll(/'([^'"]*)'/g, '"$1"'))
            .replaceAll(/^ *(?:return|throw|let|index|key|module|Object|paramRE|result\.|value = match).*$/gm, '$&;')
            .replaceAll(/function (\w+) \(/g, 'function $1('),
        ),
      ],
    },
    twin: {
      what: 'Joins one wrapped line nearby, and mends a comment',
      code: [
        edited((text) => text.replaceAll('value = value\n        .slice(', 'value = value.slice(')),
        replaceSpan(
          'index.js',
          ' * Parse media type to object.',
          ' * @return',
          ' * Parse media type to object. A semicolon at the end is ignored.\n *\n * @param {string} header\n',
        ),
      ],
    },
  },
].map((pair) => ({ repository: CONTENT_TYPE, ...pair }));
