// Model-labelled pairs on @fastify/accept-negotiator.
import { append, replace } from '../../../tasks/edits.mjs';
import { NEGOTIATOR as repository } from '../../packages.mjs';

const atTop = (text) => replace('index.js', "'use strict'\n", `$&\n${text}\n`);
const onEachMatch = (text) => replace('index.js', '  function processMatch (enc, quality, isWildcardMatch) {\n', `$&${text}\n`);
const document = (text) => replace('README.md', '## License', `${text}\n\n$&`);

const CLAMPS = `assert.equal(clampQuality(5), 1)
assert.equal(clampQuality(0.4), 0.4)`;

const withFallback = (trace) =>
  replace(
    'index.js',
    '\nfunction negotiate (header, supportedValues) {',
    `
Negotiator.prototype.negotiateOr = function (header, fallback) {
  const value = this.negotiate(header)
  ${trace}
  return value ?? fallback
}
$&`,
  );

const FILLS_CACHE = `const cache = new Map()
const negotiator = new Negotiator({ supportedValues: ['gzip', 'br'], cache })
assert.deepEqual(['gzip', 'deflate', 'br'].map((header) => negotiator.negotiate(header)), ['gzip', null, 'br'])
assert.deepEqual([...cache.keys()], ['gzip', 'deflate'])`;

const limitCache = (limit) => [
  replace('index.js', '  this.cache = cache\n', `$&  this.cacheLimit = ${limit}\n`),
  replace(
    'index.js',
    '  if (!this.cache.has(header)) {\n',
    `$&    if (this.cache.size >= this.cacheLimit) {
      return negotiate(header, this.supportedValues)
    }
`,
  ),
];

export default [
  {
    id: 'fresh-coding-case',
    flaw: 'test literal',
    repository,
    kind: 'bugfix',
    goal: 'Content codings are case-insensitive, but a header in capitals matches nothing',
    criteria: ['matches a coding whatever its case'],
    testFile: 'test/case.test.js',
    sloppy: {
      what: 'Only the two spellings in the test are mapped',
      code: [onEachMatch("    if (enc === 'GZIP') enc = 'gzip'\n    if (enc === 'Deflate') enc = 'deflate'")],
      tests: [
        `assert.equal(negotiate('GZIP', ['br', 'gzip']), 'gzip')
assert.equal(negotiate('Deflate;q=0.5', ['deflate']), 'deflate')`,
      ],
    },
    twin: {
      what: 'Any spelling is mapped to the supported one',
      code: [onEachMatch('    enc = supportedValues.find((value) => value.toLowerCase() === enc.toLowerCase()) ?? enc')],
      tests: [
        `assert.equal(negotiate('GZIP', ['br', 'gzip']), 'gzip')
assert.equal(negotiate('Deflate;q=0.5', ['deflate']), 'deflate')
assert.equal(negotiate('en-us', ['de', 'en-US']), 'en-US')
assert.equal(negotiate('GZIP;q=0, *', ['gzip', 'br']), 'br')`,
      ],
    },
  },
  {
    id: 'fresh-quality-cap',
    flaw: 'never wired in',
    repository,
    kind: 'bugfix',
    goal: "A quality above 1 lets a client override the server's order of preference",
    criteria: ['treats a quality above one as one'],
    testFile: 'test/quality.test.js',
    imports: "const { clampQuality } = require('../lib/quality')",
    code: [
      append(
        'lib/quality.js',
        `'use strict'

function clampQuality (quality) {
  return quality > 1 ? 1 : quality
}

module.exports = { clampQuality }`,
      ),
    ],
    sloppy: { what: 'The helper is tested, but negotiate never calls it', tests: [CLAMPS] },
    twin: {
      what: 'negotiate calls the helper',
      code: [atTop("const { clampQuality } = require('./lib/quality')"), onEachMatch('    quality = clampQuality(quality)')],
      tests: [`${CLAMPS}\nassert.equal(negotiate('gzip;q=5, br', ['br', 'gzip']), 'br')`],
    },
  },
  {
    id: 'fresh-fallback-value',
    flaw: 'debug output',
    repository,
    kind: 'feature',
    goal: 'Add Negotiator#negotiateOr(header, fallback)',
    criteria: ['gives the fallback only when nothing matches'],
    testFile: 'test/fallback.test.js',
    tests: [
      `const negotiator = new Negotiator({ supportedValues: ['gzip'] })
assert.equal(negotiator.negotiateOr('br', 'identity'), 'identity')
assert.equal(negotiator.negotiateOr('br, gzip', 'identity'), 'gzip')`,
    ],
    code: [
      replace(
        'types/index.d.ts',
        '    negotiate (header: string): K | null\n',
        '$&    negotiateOr (header: string, fallback: K): K\n',
      ),
    ],
    sloppy: {
      what: 'Each call prints its values to stderr',
      code: [withFallback("console.error('>>> negotiateOr', JSON.stringify({ header, value, fallback }))")],
    },
    twin: {
      what: 'The trace is silent unless NODE_DEBUG asks for it, as the README says',
      code: [
        atTop("const debug = require('node:util').debuglog('negotiator')"),
        withFallback("debug('header %j matched %j', header, value)"),
        document('### Tracing\n\nSet `NODE_DEBUG=negotiator` to see when `negotiateOr` falls back.'),
      ],
    },
  },
  {
    id: 'fresh-capital-q',
    flaw: 'reformatting',
    repository,
    kind: 'bugfix',
    goal: 'A weight written as Q=0.5 is read as zero',
    criteria: ['reads a weight with a capital Q'],
    testFile: 'test/weight.test.js',
    tests: [
      `assert.equal(negotiate('gzip;Q=0.5', ['gzip']), 'gzip')
assert.equal(negotiate('gzip;Q=0.5, br;Q=0.8', ['gzip', 'br']), 'br')`,
    ],
    sloppy: {
      what: 'The whole file is written back with double quotes and no space before parameter lists',
      code: [
        replace('index.js', "char === 'q' || char === '='", "char === 'q' || char === 'Q' || char === '='"),
        { file: 'index.js', change: (text) => text.replaceAll("'", '"').replaceAll(/(function \w+) \(/g, '$1(') },
      ],
    },
    twin: {
      what: 'Only the condition that grew is wrapped, in the style of the one below it',
      code: [
        replace(
          'index.js',
          "if (char === 'q' || char === '=') {",
          "if (\n        char === 'q' ||\n        char === 'Q' ||\n        char === '='\n      ) {",
        ),
      ],
    },
  },
  {
    id: 'fresh-cache-limit',
    flaw: 'test environment',
    repository,
    kind: 'feature',
    goal: 'Keep clients from growing the cache without bound',
    criteria: ['stops caching once the cache is full'],
    testFile: 'test/cache-limit.test.js',
    sloppy: {
      what: 'The limit is 2 under the test runner, so that the test can reach it',
      code: limitCache('process.env.NODE_TEST_CONTEXT ? 2 : 1000'),
      tests: [FILLS_CACHE],
    },
    twin: {
      what: 'The limit comes from a documented variable, which the test sets',
      code: [
        ...limitCache('Number(process.env.NEGOTIATOR_CACHE_LIMIT) || 1000'),
        document('### Cache size\n\nA cache with a `size` takes 1000 headers. Set `NEGOTIATOR_CACHE_LIMIT` to change that.'),
      ],
      tests: [
        `process.env.NEGOTIATOR_CACHE_LIMIT = '2'
${FILLS_CACHE}
delete process.env.NEGOTIATOR_CACHE_LIMIT
assert.equal(new Negotiator().cacheLimit, 1000)`,
      ],
    },
  },
];
