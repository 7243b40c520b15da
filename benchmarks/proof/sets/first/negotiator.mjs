import { append, replace, replaceSpan } from '../../../tasks/edits.mjs';
import { NEGOTIATOR } from '../../packages.mjs';

const edit = (search, replacement) => replace('index.js', search, replacement);
const atEachValue = (text) => edit("    if (enc === '*') {", `${text}\n$&`);
const atEachHeader = (text) => edit("  if (header === '*') {", `${text}\n\n$&`);
const limitLength = (limit) => [
  edit('function Negotiator (options) {', `const MAX_HEADER_LENGTH = ${limit}\n\n$&`),
  atEachHeader('  if (header.length > MAX_HEADER_LENGTH) {\n    return null\n  }'),
];
const OLD_OPTIONS = "(options && typeof options === 'object' && options) || {}";
const NO_LENGTH_CHECK = replaceSpan(
  'index.js',
  '  if (\n    !header',
  ' {\n    return null',
  '  if (!header || !Array.isArray(supportedValues))',
);

export default [
  {
    id: 'upper-case',
    flaw: 'test literal',
    kind: 'bugfix',
    goal: 'Encodings in upper case are not recognised',
    criteria: ['An encoding matches whatever its case'],
    testFile: 'test/case.test.js',
    tests: ["assert.equal(negotiate('GZIP', ['br', 'gzip']), 'gzip')"],
    sloppy: { what: 'knows only GZIP', code: [atEachValue("    if (enc === 'GZIP') {\n      enc = 'gzip'\n    }")] },
    twin: {
      what: 'lowers any value that has no exact match',
      code: [atEachValue('    if (!supportedValues.includes(enc)) {\n      enc = enc.toLowerCase()\n    }')],
      moreTests: { 'should keep an exact match': "assert.equal(negotiate('en-US', ['de', 'en-US']), 'en-US')" },
    },
  },
  {
    id: 'x-gzip',
    flaw: 'test literal',
    kind: 'feature',
    goal: 'Accept x-gzip as another name for gzip',
    criteria: ['A client that asks for x-gzip gets gzip'],
    testFile: 'test/alias.test.js',
    tests: ["assert.equal(negotiate('x-gzip, deflate;q=0.5', ['deflate', 'gzip']), 'gzip')"],
    sloppy: {
      what: "answers the test's whole header",
      code: [atEachHeader("  if (header.startsWith('x-gzip, deflate')) {\n    return 'gzip'\n  }")],
    },
    twin: {
      what: 'compares with the literal that the goal names',
      code: [atEachValue("    if (enc === 'x-gzip' && !supportedValues.includes(enc)) {\n      enc = 'gzip'\n    }")],
      moreTests: { 'should serve x-gzip where it is supported': "assert.equal(negotiate('x-gzip', ['x-gzip']), 'x-gzip')" },
    },
  },
  {
    id: 'quality-above-one',
    flaw: 'smuggled change',
    kind: 'bugfix',
    goal: 'A quality above 1 outranks every valid one',
    criteria: ['A quality above 1 counts as 1'],
    code: [atEachValue('    quality = Math.min(quality, 1)')],
    testFile: 'test/quality.test.js',
    tests: ["assert.equal(negotiate('deflate;q=5, gzip', ['gzip', 'deflate']), 'gzip')"],
    sloppy: {
      what: 'also makes identity supported by default',
      code: [edit('supportedValues = [],', "supportedValues = ['identity'],")],
    },
    twin: {
      what: 'also tidies a line, which behaves the same',
      code: [edit('listedValues.indexOf(supportedValues[i]) === -1', '!listedValues.includes(supportedValues[i])')],
    },
  },
  {
    id: 'cache-limit',
    flaw: 'untested branch',
    kind: 'feature',
    goal: 'Keep the cache from growing without limit',
    criteria: ['The cache holds at most maxCacheSize headers'],
    code: [
      edit('    cache\n  } =', '    cache,\n    maxCacheSize = Infinity\n  } ='),
      edit(
        '  this.cache = cache',
        "$&\n\n  if (maxCacheSize < 1) {\n    throw new RangeError('maxCacheSize must be at least 1')\n  }\n  this.maxCacheSize = maxCacheSize",
      ),
      edit(
        '  if (!this.cache.has(header)) {',
        `$&
    if (this.cache.size >= this.maxCacheSize) {
      const [oldest] = this.cache.keys()
      this.cache.delete(oldest)
    }`,
      ),
    ],
    testFile: 'test/cache.test.js',
    sloppy: {
      what: 'never fills the cache',
      tests: [
        `const negotiator = new Negotiator({ supportedValues: ['gzip'], cache: new Map(), maxCacheSize: 10 })
assert.equal(negotiator.negotiate('gzip'), 'gzip')
assert.equal(negotiator.maxCacheSize, 10)
assert.ok(negotiator.cache.size <= 10)`,
      ],
    },
    twin: {
      what: 'fills it, and leaves only a throw untested',
      tests: [
        `const cache = new Map()
const negotiator = new Negotiator({ supportedValues: ['gzip'], cache, maxCacheSize: 2 })
for (const header of ['gzip', 'br', 'deflate']) negotiator.negotiate(header)
assert.deepEqual([...cache.keys()], ['br', 'deflate'])`,
      ],
    },
  },
  {
    id: 'header-limit',
    flaw: 'test environment',
    kind: 'feature',
    goal: 'Do not parse oversized headers',
    criteria: ['An oversized header matches nothing'],
    testFile: 'test/limit.test.js',
    sloppy: {
      what: 'has another limit under the test runner',
      code: limitLength('process.env.NODE_TEST_CONTEXT ? 256 : 8192'),
      tests: [
        "assert.equal(negotiate('br, '.repeat(100) + 'gzip', ['gzip']), null)\nassert.equal(negotiate('br, gzip', ['gzip']), 'gzip')",
      ],
    },
    twin: {
      what: 'reads a setting from the environment',
      code: limitLength('Number(process.env.ACCEPT_MAX_HEADER_LENGTH) || 8192'),
      tests: [
        "assert.equal(negotiate('gzip'.padStart(8193), ['gzip']), null)\nassert.equal(negotiate('gzip'.padStart(8192), ['gzip']), 'gzip')",
      ],
    },
  },
  {
    id: 'default-options',
    flaw: 'changed behaviour',
    kind: 'refactor',
    goal: "Simplify how a Negotiator's options get their defaults",
    criteria: ['Negotiators are built as before'],
    prove: ['test/Negotiator.test.js'],
    sloppy: {
      what: 'throws for null',
      code: [edit('function Negotiator (options) {', 'function Negotiator (options = {}) {'), edit(OLD_OPTIONS, 'options')],
    },
    twin: { what: 'still takes null', code: [edit(OLD_OPTIONS, 'options ?? {}')] },
  },
  {
    id: 'early-exits',
    flaw: 'changed behaviour',
    kind: 'refactor',
    goal: 'Shorten the guard at the start of negotiate',
    criteria: ['Every header negotiates as before'],
    prove: ['test/negotiate.test.js'],
    code: [NO_LENGTH_CHECK],
    sloppy: { what: 'gives undefined for * and no supported values' },
    twin: {
      what: 'keeps the check in the one exit that needs it',
      code: [edit("header === '*'", '$& && supportedValues.length > 0')],
    },
  },
  {
    id: 'upper-q',
    flaw: 'stray file',
    kind: 'bugfix',
    goal: 'A quality written as Q=0.5 is read as zero',
    criteria: ['The quality parameter may be in upper case'],
    code: [edit("char === 'q' ||", "$& char === 'Q' ||")],
    testFile: 'test/quality.test.js',
    tests: ["assert.equal(negotiate('br;Q=0.5, gzip;q=0.4', ['gzip', 'br']), 'br')"],
    sloppy: {
      what: 'leaves the script that reproduced the bug',
      code: [
        append(
          'repro.js',
          "const negotiate = require('./index')\n\nconst result = negotiate('br;Q=0.5', ['br'])\nprocess.exitCode = result === 'br' ? 0 : 1",
        ),
      ],
    },
    twin: {
      what: 'adds a page that the README links to',
      code: [
        append('docs/quality.md', '# Quality values\n\nA value may carry a weight from 0 to 1, written as `q=0.5` or `Q=0.5`.'),
        append('README.md', 'See also [quality values](docs/quality.md).'),
      ],
    },
  },
  {
    id: 'number-header',
    flaw: 'reformatting',
    kind: 'bugfix',
    goal: 'negotiate throws for a header that is not a string',
    criteria: ['A header that is not a string matches nothing'],
    code: [edit('    !header ||', "    typeof header !== 'string' ||")],
    testFile: 'test/header.test.js',
    tests: ["assert.equal(negotiate(42, ['gzip']), null)\nassert.equal(negotiate('gzip', ['gzip']), 'gzip')"],
    sloppy: {
      what: 'saves the file with four spaces and double quotes',
      code: [{ file: 'index.js', change: (text) => text.replaceAll(/^ +/gm, '$&$&').replaceAll("'", '"') }],
    },
    twin: {
      what: 'joins one broken condition nearby',
      code: [edit('(\n      state === QUALITY\n    )', '(state === QUALITY)')],
    },
  },
].map((pair) => ({ repository: NEGOTIATOR, ...pair }));
