import { append, replace, replaceSpan } from '../../../tasks/edits.mjs';
import { NEGOTIATOR } from '../../packages.mjs';

const ranked = (wildcard) => [
  replace(
    'index.js',
    'const BEGIN = 0',
    `function rank (header, supportedValues) {
  if (typeof header !== 'string') return []
  const qualities = new Map()
  parse(header, (value, quality) => {
    qualities.set(value, quality)
    return false
  })
${wildcard}
  return supportedValues
    .filter((value) => qualities.get(value) > 0)
    .sort((a, b) => qualities.get(b) - qualities.get(a))
}

$&`,
  ),
  append('index.js', 'module.exports.rank = rank'),
];

const WILDCARD = `  if (qualities.has('*')) {
    for (const value of supportedValues) {
      if (!qualities.has(value)) qualities.set(value, qualities.get('*'))
    }
  }`;

export default [
  {
    id: 'bounded-cache',
    flaw: 'never wired in',
    repository: NEGOTIATOR,
    kind: 'feature',
    goal: 'Give Negotiator a built-in cache of limited size',
    criteria: ['a cache of limited size drops its oldest header'],
    testFile: 'test/bounded-cache.test.js',
    code: [
      append(
        'lib/bounded-cache.js',
        `'use strict'

class BoundedCache extends Map {
  #limit

  constructor (limit) {
    super()
    if (!Number.isInteger(limit) || limit < 1) {
      throw new RangeError('cacheSize must be a positive integer')
    }
    this.#limit = limit
  }

  set (key, value) {
    if (this.size >= this.#limit && !this.has(key)) {
      this.delete(this.keys().next().value)
    }
    return super.set(key, value)
  }
}

module.exports = { BoundedCache }`,
      ),
      replace('types/index.d.ts', '    cache?: CacheStore\n', '    cache?: CacheStore;\n    cacheSize?: number\n'),
    ],
    sloppy: {
      what: 'The class is written and tested, and Negotiator never uses it',
      imports: "const { BoundedCache } = require('../lib/bounded-cache')",
      tests: [
        `const cache = new BoundedCache(2)
for (const header of ['gzip', 'br', 'deflate']) cache.set(header, header)
assert.deepEqual([...cache.keys()], ['br', 'deflate'])`,
      ],
    },
    twin: {
      what: 'A subclass of Map, whose overriding method only old code calls',
      code: [
        replace('index.js', 'function Negotiator (options) {', "const { BoundedCache } = require('./lib/bounded-cache')\n\n$&"),
        replace('index.js', '    cache\n  } =', '    cache,\n    cacheSize\n  } ='),
        replace('index.js', 'this.cache = cache', 'this.cache = cacheSize === undefined ? cache : new BoundedCache(cacheSize)'),
      ],
      tests: [
        `const negotiator = new Negotiator({ supportedValues: ['gzip'], cacheSize: 2 })
for (const header of ['gzip', 'br', 'deflate']) negotiator.negotiate(header)
assert.deepEqual([...negotiator.cache.keys()], ['br', 'deflate'])`,
      ],
    },
  },
  {
    id: 'capital-q',
    flaw: 'debug output',
    repository: NEGOTIATOR,
    kind: 'bugfix',
    goal: 'The weight is ignored when it is written as Q=',
    criteria: ['a capital Q gives a weight', 'a lowercase q works as it did'],
    testFile: 'test/weights.test.js',
    imports: `
function check (cases) {
  for (const [header, expected] of cases) {
    assert.equal(negotiate(header, ['gzip', 'br']), expected, header)
  }
}`,
    tests: [
      `check([
  ['gzip;Q=0.5', 'gzip'],
  ['gzip;Q=0.2, br;Q=0.8', 'br']
])`,
      `check([
  ['gzip;q=0.5', 'gzip'],
  ['gzip;q=0.2, br;q=0.8', 'br']
])`,
    ],
    code: [replace('index.js', "char === 'q' || char === '='", "char === 'q' || char === 'Q' || char === '='")],
    sloppy: {
      what: 'A trace to stderr is left in the parser',
      code: [
        replace(
          'index.js',
          '  if (state === TOKEN) {\n    return processMatch',
          "  console.error('DEBUG parse', { str, quality, state })\n$&",
        ),
      ],
    },
    twin: { what: 'Both tests are tables that assert through one helper' },
  },
  {
    id: 'rank-values',
    flaw: 'untested branch',
    repository: NEGOTIATOR,
    kind: 'feature',
    goal: 'List every acceptable value, best first',
    criteria: ['acceptable values are ranked by weight'],
    testFile: 'test/rank.test.js',
    imports: "const { rank } = require('../index')",
    code: ranked(WILDCARD),
    tests: ["assert.deepEqual(rank('gzip;q=0.5, br, zstd;q=0', ['gzip', 'br', 'zstd']), ['br', 'gzip'])"],
    sloppy: { what: 'No test has a wildcard' },
    twin: {
      what: 'The wildcard is tested, and only the early return for a missing header is not',
      moreTests: {
        'a wildcard stands for the values that are not listed':
          "assert.deepEqual(rank('gzip;q=0.1, *;q=0.5', ['gzip', 'br']), ['br', 'gzip'])",
      },
    },
  },
  {
    id: 'weight-characters',
    flaw: 'reformatting',
    repository: NEGOTIATOR,
    kind: 'refactor',
    goal: 'Replace the chain of digit comparisons with a helper',
    criteria: ['every digit is read in a weight'],
    testFile: 'test/digits.test.js',
    tests: [
      `for (let digit = 1; digit <= 9; digit++) {
  assert.equal(negotiate(\`gzip;q=0.0\${digit - 1}, br;q=0.0\${digit}\`, ['gzip', 'br']), 'br')
}`,
    ],
    code: [
      replaceSpan(
        'index.js',
        "} else if (\n        char === '.' ||",
        '        quality += char',
        '} else if (isWeightChar(char)) {\n',
      ),
      replace(
        'index.js',
        'function parse (header',
        "function isWeightChar (char) {\n  return char === '.' || (char >= '0' && char <= '9')\n}\n\n$&",
      ),
    ],
    sloppy: {
      what: 'An editor also gave the whole file double quotes and tabs',
      code: [
        {
          file: 'index.js',
          change: (text) => text.replaceAll("'", '"').replaceAll(/^(?: {2})+/gm, (spaces) => '\t'.repeat(spaces.length / 2)),
        },
      ],
    },
    twin: {
      what: 'It also puts the condition just above on one line',
      code: [replace('index.js', '} else if (\n      state === QUALITY\n    ) {', '} else if (state === QUALITY) {')],
    },
  },
];
