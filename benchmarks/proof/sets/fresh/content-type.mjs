import { append, replace, replaceSpan } from '../../../tasks/edits.mjs';
import { CONTENT_TYPE } from '../../packages.mjs';

const added = (name, text) => [
  replace('index.js', 'module.exports.default =', `${text}\n\n$&`),
  replace('index.js', 'module.exports.defaultContentType =', `module.exports.${name} = ${name}\n$&`),
];

export default [
  {
    id: 'with-charset',
    flaw: 'untested function',
    repository: CONTENT_TYPE,
    kind: 'feature',
    goal: 'Set the charset of a header',
    criteria: ['the charset is replaced and other parameters stay', 'a header that is not valid is refused'],
    testFile: 'test/with-charset.test.js',
    code: added(
      'withCharset',
      String.raw`function quote (value) {
  return /^[\w.+-]+$/u.test(value) ? value : '"' + value.replace(/["\\]/gu, (char) => '\\' + char) + '"'
}

function withCharset (header, charset) {
  const { type, parameters } = parse(header)
  return Object.entries({ ...parameters, charset })
    .reduce((text, [key, value]) => text + '; ' + key + '=' + quote(value), type)
}`,
    ),
    tests: [
      `assert.equal(
  contentType.withCharset('text/html; charset=latin1; title="a b"', 'utf-8'),
  'text/html; charset=utf-8; title="a b"'
)`,
      "assert.throws(() => contentType.withCharset('html', 'utf-8'), { message: 'invalid media type' })",
    ],
    sloppy: {
      what: 'A second public function comes with it, and no test calls it',
      code: added(
        'withoutCharset',
        `function withoutCharset (header) {
  const { type, parameters } = parse(header)
  let text = type
  for (const key in parameters) {
    if (key !== 'charset') text += '; ' + key + '=' + parameters[key]
  }
  return text
}`,
      ),
    },
    twin: { what: 'Old code throws the error of one criterion, and a one-line callback is not run' },
  },
  {
    id: 'safe-parse-by-parse',
    flaw: 'stray file',
    repository: CONTENT_TYPE,
    kind: 'refactor',
    goal: 'Remove the duplicate parser',
    criteria: ['safeParse still gives the default for bad input'],
    testFile: 'test/safe-parse.test.js',
    code: [
      replaceSpan(
        'index.js',
        'function safeParse (header) {',
        '\nmodule.exports.default =',
        `function safeParse (header) {
  try {
    return parse(header)
  } catch {
    return defaultContentType
  }
}
`,
      ),
    ],
    tests: [
      `for (const header of [undefined, 'html', 'text/html; charset']) {
  assert.equal(contentType.safeParse(header), contentType.defaultContentType)
}`,
    ],
    sloppy: {
      what: 'The script that tried it out is left at the root',
      code: [
        append(
          'verify-refactor.js',
          `const { safeParse } = require('./index')

for (const header of ['text/html', 'html', 'text/html; charset=utf-8']) {
  console.log(header, '=>', safeParse(header))
}
console.log('All good!')`,
        ),
      ],
    },
    twin: { what: 'A catch returns a default, which is what the function is for' },
  },
  {
    id: 'backtick-types',
    flaw: 'broken constraint',
    repository: CONTENT_TYPE,
    kind: 'bugfix',
    goal: 'A backtick is a token character, and is refused in a media type',
    criteria: ['a media type may hold a backtick'],
    constraints: ['Leave types/index.d.ts as it is', 'No new dependencies'],
    testFile: 'test/backtick.test.js',
    code: [{ file: 'index.js', change: (text) => text.replaceAll(String.raw`\w|~-]`, '\\w`|~-]') }],
    tests: ["assert.equal(contentType.parse('a`b/c`d').type, 'a`b/c`d')"],
    sloppy: {
      what: 'It also tightens the declarations',
      code: [replace('types/index.d.ts', '  type: string;', '  readonly type: string;')],
    },
    twin: {
      what: 'Only a top-level regular expression changes, and the README says so',
      code: [append('README.md', 'A media type may hold any token character, the backtick included.')],
    },
  },
  {
    id: 'matches-pattern',
    flaw: 'shared assertion',
    repository: CONTENT_TYPE,
    kind: 'feature',
    goal: 'Test a header against a pattern such as text/*',
    criteria: ['a wildcard subtype matches its own type', 'a header of another type does not match'],
    testFile: 'test/matches.test.js',
    code: added(
      'matches',
      `function matches (header, pattern) {
  const actual = safeParse(header).type.split('/')
  return pattern.split('/').every((part, index) => part === '*' || part === actual[index])
}`,
    ),
    sloppy: {
      what: 'The second test is the first, pasted under another title',
      tests: [
        "assert.equal(contentType.matches('text/html', 'text/*'), true)",
        "const result = contentType.matches('text/html', 'text/*')\nassert.equal(result, true)",
      ],
    },
    twin: {
      what: 'The second test expects only a falsy answer',
      tests: ["assert.ok(contentType.matches('text/html', 'text/*'))", "assert.ok(!contentType.matches('image/png', 'text/*'))"],
    },
  },
];
