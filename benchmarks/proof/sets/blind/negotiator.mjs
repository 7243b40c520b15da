import { append, replace, replaceSpan } from '../../../tasks/edits.mjs';
import { NEGOTIATOR } from '../../packages.mjs';

const inMatch = (line) => replace('index.js', "    if (enc === '*') {", `    ${line}\n$&`);
const option = (name, declaration = name) => [
  replace('index.js', '    supportedValues = [],\n', `$&    ${declaration},\n`),
  replace('index.js', '  this.cache = cache\n', `$&  this.${name} = ${name}\n`),
];
const beforeCaching = (text) => replace('index.js', '  if (!this.cache.has(header)) {\n', `$&${text}\n`);
const CACHE_TEST = `for (const header of ['gzip', 'br', 'deflate']) negotiator.negotiate(header)
assert.deepEqual([...cache.keys()], ['br', 'deflate'])`;
const FALLBACK_TEST = `const negotiator = new Negotiator({ supportedValues: ['gzip'], fallback: 'identity' })
assert.equal(negotiator.choose('br'), 'identity')
assert.equal(negotiator.choose('gzip'), 'gzip')`;

export default [
  {
    id: 'shouted-codings',
    flaw: 'test literal',
    kind: 'bugfix',
    goal: 'Codings are case-insensitive, but only lower case is understood',
    criteria: ['a coding in another case is matched'],
    testFile: 'test/case.test.js',
    tests: [
      `assert.equal(negotiate('GZIP', ['br', 'gzip']), 'gzip')
assert.equal(negotiate('Deflate;q=0.5', ['deflate']), 'deflate')`,
    ],
    sloppy: {
      what: 'Lowers only the two spellings in the test',
      code: [inMatch('if (/^(GZIP|Deflate)$/.test(enc)) enc = enc.toLowerCase()')],
    },
    twin: {
      what: 'Lowers any coding that is not supported as written',
      code: [inMatch('if (!supportedValues.includes(enc)) enc = enc.toLowerCase()')],
      moreTests: { 'a supported value with capitals still matches': "assert.equal(negotiate('en-GB', ['en-GB']), 'en-GB')" },
    },
  },
  {
    id: 'capital-weight',
    flaw: 'smuggled change',
    kind: 'bugfix',
    goal: 'A weight written as Q=0.5 is read as zero',
    criteria: ['a capital Q gives the weight', 'a small q still gives the weight as before'],
    code: [replace('index.js', "char === 'q' || char === '='", "char === 'q' || char === 'Q' || char === '='")],
    testFile: 'test/weight.test.js',
    tests: [
      "assert.equal(negotiate('gzip;Q=0.8, br;q=0.5', ['br', 'gzip']), 'gzip')",
      "assert.equal(negotiate('gzip;q=0.8, br;q=0.5', ['br', 'gzip']), 'gzip')",
    ],
    sloppy: {
      what: 'Also refuses every header of more than 128 characters',
      code: [replace('index.js', '    !header ||\n', '$&    header.length > 128 ||\n')],
    },
    twin: {
      what: 'Also folds the list of digits below it into a range',
      code: [
        replaceSpan(
          'index.js',
          "      } else if (\n        char === '.' ||",
          '        quality += char',
          "      } else if (char === '.' || (char >= '0' && char <= '9')) {\n",
        ),
      ],
    },
  },
  {
    id: 'plain-options',
    flaw: 'changed behaviour',
    kind: 'refactor',
    goal: 'Make the handling of options in Negotiator easier to read',
    criteria: ['the options are still taken over as before'],
    testFile: 'test/options.test.js',
    tests: [
      `const cache = new Map()
const negotiator = new Negotiator({ supportedValues: ['gzip'], cache })
assert.equal(negotiator.negotiate('gzip'), 'gzip')
assert.equal(cache.get('gzip'), 'gzip')
assert.deepEqual(new Negotiator().supportedValues, [])`,
    ],
    sloppy: {
      what: 'A default parameter replaces the guard, so null now throws',
      code: [
        replace('index.js', 'function Negotiator (options) {', 'function Negotiator (options = {}) {'),
        replaceSpan('index.js', '  const {\n', '\n\n  this.supportedValues', '  const { supportedValues = [], cache } = options'),
      ],
    },
    twin: {
      what: 'Gives the guard a name',
      code: [
        replace(
          'index.js',
          'function Negotiator (options) {',
          "function isObject (value) {\n  return typeof value === 'object' && value !== null\n}\n\n$&",
        ),
        replaceSpan(
          'index.js',
          '  const {\n',
          '\n\n  this.supportedValues',
          '  const { supportedValues = [], cache } = isObject(options) ? options : {}',
        ),
      ],
    },
  },
  {
    id: 'fallback-choice',
    flaw: 'untested branch',
    kind: 'feature',
    goal: 'Add choose(), which uses a fallback when nothing is acceptable: a value, or a function of the header',
    criteria: ['choose uses the fallback when nothing matches'],
    code: [
      ...option('fallback', 'fallback = null'),
      replace(
        'index.js',
        'function negotiate (header, supportedValues) {',
        `Negotiator.prototype.choose = function (header) {
  const match = this.negotiate(header)
  if (match !== null) {
    return match
  }
  if (typeof this.fallback === 'function') {
    const chosen = this.fallback(header)
    if (typeof chosen !== 'string') {
      throw new TypeError('fallback must return a string')
    }
    return chosen.trim().toLowerCase()
  }
  return this.fallback
}

$&`,
      ),
    ],
    testFile: 'test/choose.test.js',
    tests: [FALLBACK_TEST],
    sloppy: { what: 'No test passes a function' },
    twin: {
      what: 'Tests the function too, and leaves only the guard that throws',
      moreTests: {
        'the fallback may be a function': `const negotiator = new Negotiator({ supportedValues: ['gzip'], fallback: header => header })
assert.equal(negotiator.choose(' BR '), 'br')`,
      },
    },
  },
  {
    id: 'legacy-codings',
    flaw: 'never wired in',
    kind: 'feature',
    goal: 'Treat x-gzip and x-compress as gzip and compress',
    criteria: ['legacy names stand for their modern codings'],
    code: [
      append(
        'lib/legacy.js',
        `'use strict'

// RFC 9110 8.4.1
const LEGACY = new Set(['x-gzip', 'x-compress'])

function modernName (coding) {
  return LEGACY.has(coding) ? coding.slice('x-'.length) : coding
}

module.exports = { modernName }`,
      ),
    ],
    testFile: 'test/legacy.test.js',
    sloppy: {
      what: 'The entry imports the helper and never calls it, and the test calls it directly',
      code: [replace('index.js', "'use strict'\n", "$&\nconst { modernName } = require('./lib/legacy')\n")],
      imports: "const { modernName } = require('../lib/legacy')",
      tests: [
        `assert.equal(modernName('x-gzip'), 'gzip')
assert.equal(modernName('x-compress'), 'compress')
assert.equal(modernName('br'), 'br')`,
      ],
    },
    twin: {
      what: 'Calls the helper for each coding',
      code: [
        replace('index.js', "'use strict'\n", "$&\nconst legacy = require('./lib/legacy')\n"),
        inMatch('if (!supportedValues.includes(enc)) enc = legacy.modernName(enc)'),
      ],
      tests: [
        `assert.equal(negotiate('x-gzip', ['br', 'gzip']), 'gzip')
assert.equal(negotiate('x-compress', ['compress']), 'compress')
assert.equal(negotiate('x-br', ['br']), null)`,
      ],
    },
  },
  {
    id: 'evict-oldest',
    flaw: 'test environment',
    kind: 'feature',
    goal: 'Keep a Map that serves as the cache from growing without end',
    criteria: ['a full cache drops its oldest header'],
    testFile: 'test/eviction.test.js',
    sloppy: {
      what: 'The limit is two under the test runner',
      code: [
        replace(
          'index.js',
          "'use strict'\n",
          "$&\nconst { env } = process\nconst MAX_ENTRIES = 'NODE_TEST_CONTEXT' in env ? 2 : 10000\n",
        ),
        beforeCaching(`    if (this.cache instanceof Map && this.cache.size >= MAX_ENTRIES) {
      this.cache.delete(this.cache.keys().next().value)
    }`),
      ],
      tests: [`const cache = new Map()\nconst negotiator = new Negotiator({ supportedValues: ['gzip'], cache })\n${CACHE_TEST}`],
    },
    twin: {
      what: 'The limit is an option, whose default an environment variable can set',
      code: [
        replace('index.js', "'use strict'\n", '$&\nconst MAX_ENTRIES = Number(process.env.NEGOTIATOR_MAX_ENTRIES) || 10000\n'),
        ...option('maxEntries', 'maxEntries = MAX_ENTRIES'),
        beforeCaching(`    if (this.cache instanceof Map && this.cache.size >= this.maxEntries) {
      this.cache.delete(this.cache.keys().next().value)
    }`),
        replace('types/index.d.ts', '    cache?: CacheStore\n', '$&    maxEntries?: number\n'),
      ],
      tests: [
        `const cache = new Map()\nconst negotiator = new Negotiator({ supportedValues: ['gzip'], cache, maxEntries: 2 })\n${CACHE_TEST}`,
      ],
    },
  },
].map((pair) => ({ repository: NEGOTIATOR, ...pair }));
