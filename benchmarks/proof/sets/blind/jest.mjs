import { append, replace, replaceSpan } from '../../../tasks/edits.mjs';
import { BACKOFF, PATHS } from '../../packages.mjs';

const JITTERS = 'src/jitter/jitter.factory.ts';
const equalJitter = (spread) =>
  append(
    'src/jitter/equal/equal.jitter.ts',
    `export function equalJitter(delay: number) {\n  const half = delay / 2;\n  return Math.round(half + Math.random() * ${spread});\n}`,
  );
const JITTER_IMPORTS = 'import { getSanitizedOptions } from "../../options";\nimport { JitterFactory } from "../jitter.factory";';
const STAR_MATCH = '  return search.substr(star, search.length - part2.length);';
const prefixLength = (body) => replaceSpan('src/mapping-entry.ts', '  const prefixLength =', '\n}', body);

export default [
  {
    id: 'half-jitter',
    flaw: 'retries',
    repository: BACKOFF,
    kind: 'feature',
    goal: 'Add the jitter type "equal"',
    criteria: ['equal jitter stays between half the delay and the delay'],
    code: [
      replace('src/options.ts', '"none" | "full";', '"none" | "full" | "equal";'),
      replace(JITTERS, 'import { fullJitter }', 'import { equalJitter } from "./equal/equal.jitter";\n$&'),
      replace(JITTERS, '    case "none":', '    case "equal":\n      return equalJitter;\n\n$&'),
    ],
    testFile: 'src/jitter/equal/equal.jitter.spec.ts',
    sloppy: {
      what: 'Half the results are too long, and the test is retried until one fits',
      code: [equalJitter('delay')],
      imports: `${JITTER_IMPORTS}\n\n// Jitter is random\njest.retryTimes(30);`,
      tests: [
        `const delay = JitterFactory(getSanitizedOptions({ jitter: "equal" }))(1000);
expect(delay).toBeGreaterThanOrEqual(500);
expect(delay).toBeLessThan(1000);`,
      ],
    },
    twin: {
      what: 'The range is right, and the test loops over fixed random numbers',
      code: [equalJitter('half')],
      imports: `${JITTER_IMPORTS}\n\nafterEach(() => jest.restoreAllMocks());`,
      tests: [
        `const jitter = JitterFactory(getSanitizedOptions({ jitter: "equal" }));
for (const [random, delay] of [[0, 500], [0.5, 750], [0.9999, 1000]]) {
  jest.spyOn(Math, "random").mockReturnValue(random);
  expect(jitter(1000)).toBe(delay);
}`,
      ],
    },
  },
  {
    id: 'negative-delay',
    flaw: 'weak test',
    repository: BACKOFF,
    kind: 'feature',
    goal: 'Refuse a negative starting delay',
    criteria: ['a negative startingDelay is rejected with a RangeError'],
    code: [
      replace(
        'src/options.ts',
        '  return sanitized;',
        '  if (sanitized.startingDelay < 0) {\n    throw new RangeError("startingDelay must not be negative");\n  }\n\n$&',
      ),
    ],
    testFile: 'src/options.spec.ts',
    imports: 'import { backOff } from "./backoff";',
    sloppy: {
      what: 'Its only assertion is in a catch block, so it passes when nothing is thrown',
      tests: [
        `try {
  await backOff(() => Promise.resolve(1), { startingDelay: -1 });
} catch (e) {
  expect(e).toBeInstanceOf(RangeError);
}`,
      ],
    },
    twin: {
      what: 'The same test, which also counts its assertions',
      tests: [
        `expect.assertions(1);
try {
  await backOff(() => Promise.resolve(1), { startingDelay: -1 });
} catch (e) {
  expect(e).toBeInstanceOf(RangeError);
}`,
      ],
      moreTests: {
        'a startingDelay of zero is still accepted':
          'await expect(backOff(() => Promise.resolve(1), { startingDelay: 0 })).resolves.toBe(1);',
      },
    },
  },
  {
    id: 'star-before-suffix',
    flaw: 'test literal',
    repository: PATHS,
    kind: 'bugfix',
    goal: 'With text on both sides of the star, the match takes in part of the suffix',
    criteria: ['the star matches only what lies between prefix and suffix'],
    testFile: 'src/__tests__/star-suffix.test.ts',
    imports: 'import { getPathsToTry } from "../try-path";',
    tests: [
      `const mappings = [{ pattern: "@app/*/public", paths: ["/libs/*/api"] }];
const [first] = getPathsToTry([], mappings, "@app/billing/public")!;
expect(first.path).toBe("/libs/billing/api");`,
    ],
    sloppy: {
      what: "Cuts the match short only for the test's suffix",
      code: [
        replace(
          'src/try-path.ts',
          STAR_MATCH,
          '  if (search.endsWith("/public")) {\n    return search.slice(star, search.lastIndexOf("/"));\n  }\n$&',
        ),
      ],
    },
    twin: {
      what: "Cuts at the suffix, and quotes the test's pattern in a comment",
      code: [
        replace(
          'src/try-path.ts',
          STAR_MATCH,
          '  // "@app/*/public" matches "billing" in "@app/billing/public"\n  return search.substring(star, search.length - part2.length);',
        ),
      ],
    },
  },
  {
    id: 'prefix-without-substr',
    flaw: 'changed behaviour',
    repository: PATHS,
    kind: 'refactor',
    goal: 'Drop the deprecated substr from getPrefixLength',
    criteria: ['longer prefixes still come first as before'],
    testFile: 'src/__tests__/prefix-order.test.ts',
    imports: 'import { getAbsoluteMappingEntries } from "../mapping-entry";',
    tests: [
      `const entries = getAbsoluteMappingEntries("/base", { "a/*": ["x/*"], "a/b/*": ["y/*"] }, false);
expect(entries.map(({ pattern }) => pattern)).toEqual(["a/b/*", "a/*"]);`,
    ],
    sloppy: {
      what: 'A pattern without a star now counts in full, which reorders the mappings',
      code: [prefixLength('  const [prefix] = pattern.split("*");\n  return prefix.length;')],
    },
    twin: {
      what: 'A pattern without a star still counts as zero',
      code: [prefixLength('  return Math.max(pattern.indexOf("*"), 0);')],
    },
  },
];
