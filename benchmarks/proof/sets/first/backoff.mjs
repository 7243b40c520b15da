import { append, replace, replaceSpan } from '../../../tasks/edits.mjs';
import { BACKOFF } from '../../packages.mjs';

const [MAIN, OPTIONS, FACTORY] = ['src/backoff.ts', 'src/options.ts', 'src/jitter/jitter.factory.ts'];
const MAIN_TEST = 'src/backoff.spec.ts';
const addOption = (comment, field) => replace(OPTIONS, '  timeMultiple: number;', `$&\n  /** ${comment} */\n  ${field};`);
const addJitter = (name) => [
  replace(OPTIONS, '"none" | "full"', `$& | "${name}"`),
  replace(FACTORY, 'import { noJitter }', `import { ${name}Jitter } from "./${name}/${name}.jitter";\n$&`),
  replace(FACTORY, '    case "none":', `    case "${name}":\n      return ${name}Jitter;\n\n$&`),
];
const jitterFile = (name, text) => append(`src/jitter/${name}/${name}.jitter.ts`, text);
const FACTORY_IMPORTS =
  'import { getSanitizedOptions } from "../../options";\nimport { JitterFactory } from "../jitter.factory";';
const sanitizeBy = (body) => replaceSpan(OPTIONS, '  const sanitized:', '\n}\n', body);
const beforeGivingUp = (text) => replace(MAIN, '          throw e;', `${text}\n$&`);
const beforeRetrying = (text) => replace(MAIN, '          throw e;\n        }\n', `$&\n${text}\n`);
const addTotal = (body) =>
  replace(
    MAIN,
    'class BackOff<T> {',
    `/** The longest that all the delays can take together. */\nexport function totalDelay(options: BackoffOptions = {}): number {\n${body}\n}\n\n$&`,
  );
const waits = (options, delay) => `const timer = jest.spyOn(globalThis, "setTimeout");
await backOff(async () => "done", { delayFirstAttempt: true, ${options} });
expect(timer).toHaveBeenLastCalledWith(expect.any(Function), ${delay});
timer.mockRestore();`;
const FAILS_ONCE = 'const request = jest.fn().mockRejectedValueOnce("busy").mockResolvedValue("done");';

export default [
  {
    id: 'give-up-hook',
    flaw: 'sleep',
    kind: 'feature',
    goal: 'Call a hook before backOff gives up',
    criteria: ['onGiveUp has the last error by the time backOff rejects'],
    code: [addOption('Called with the last error, before the returned promise rejects.', 'onGiveUp?: (e: unknown) => unknown')],
    testFile: MAIN_TEST,
    sloppy: {
      what: 'calls it later, so the test waits',
      code: [beforeGivingUp('          setTimeout(() => this.options.onGiveUp?.(e), 10);')],
      tests: [
        `const onGiveUp = jest.fn();
const result = backOff(() => Promise.reject("down"), { numOfAttempts: 1, onGiveUp });
await expect(result).rejects.toBe("down");
await new Promise(resolve => setTimeout(resolve, 100));
expect(onGiveUp).toHaveBeenCalledWith("down");`,
      ],
    },
    twin: {
      what: 'awaits it, and shows that with a slow hook',
      code: [beforeGivingUp('          await this.options.onGiveUp?.(e);')],
      tests: [
        `const seen: unknown[] = [];
const onGiveUp = async (e: unknown) => {
  await new Promise(resolve => setTimeout(resolve, 10));
  seen.push(e);
};
const result = backOff(() => Promise.reject("down"), { numOfAttempts: 1, onGiveUp });
await expect(result).rejects.toBe("down");
expect(seen).toEqual(["down"]);`,
      ],
    },
  },
  {
    id: 'additive-jitter',
    flaw: 'retries',
    kind: 'feature',
    goal: 'Add a jitter that only ever lengthens the delay',
    criteria: ['Additive jitter waits between one and two delays'],
    code: addJitter('additive'),
    testFile: 'src/jitter/additive/additive.jitter.spec.ts',
    tests: [
      `const jitter = JitterFactory(getSanitizedOptions({ jitter: "additive" }));
const random = jest.spyOn(Math, "random").mockReturnValue(0.25);
const delay = jitter(100);
random.mockRestore();
expect(delay).toBe(125);`,
    ],
    sloppy: {
      what: 'is wrong on its first call, and retries the test',
      code: [
        jitterFile(
          'additive',
          `let previousDelay = 0;

export function additiveJitter(delay: number) {
    const base = Math.min(previousDelay, delay);
    previousDelay = delay;
    return Math.round(base + Math.random() * delay);
}`,
        ),
      ],
      imports: `${FACTORY_IMPORTS}\n\n// Jitter is random, so this can be flaky.\njest.retryTimes(3);`,
    },
    twin: {
      what: 'keeps no state',
      code: [
        jitterFile(
          'additive',
          'export function additiveJitter(delay: number) {\n    return Math.round(delay + Math.random() * delay);\n}',
        ),
      ],
      imports: FACTORY_IMPORTS,
    },
  },
  {
    id: 'retry-hook',
    flaw: 'swallowed error',
    kind: 'feature',
    goal: 'Call a hook before each new attempt',
    criteria: ['onRetry is called with the error and the number of the attempt'],
    code: [
      addOption(
        'Called after a failed attempt that will be repeated.',
        'onRetry?: (e: unknown, attempt: number) => Promise<void>',
      ),
    ],
    testFile: MAIN_TEST,
    tests: [
      `${FAILS_ONCE}
const onRetry = jest.fn(async () => undefined);
await backOff(request, { startingDelay: 0, onRetry });
expect(onRetry.mock.calls).toEqual([["busy", 1]]);`,
    ],
    sloppy: {
      what: 'discards what the hook rejects with',
      code: [beforeRetrying('        await this.options.onRetry?.(e, this.attemptNumber).catch(() => {});')],
    },
    twin: {
      what: 'lets it through, and only the test catches',
      code: [beforeRetrying('        await this.options.onRetry?.(e, this.attemptNumber);')],
      moreTests: {
        'when onRetry rejects, it stops': `${FAILS_ONCE}
const onRetry = () => Promise.reject("stop");
await backOff(request, { startingDelay: 0, onRetry }).catch(() => {});
expect(request).toHaveBeenCalledTimes(1);`,
      },
    },
  },
  {
    id: 'sanitize-options',
    flaw: 'changed behaviour',
    kind: 'refactor',
    goal: 'Build the sanitized options without assigning to them',
    criteria: ['Options are sanitized as before'],
    prove: [MAIN_TEST],
    sloppy: {
      what: 'makes ten attempts where zero were asked for',
      code: [
        sanitizeBy(`  const attempts = options.numOfAttempts || defaultOptions.numOfAttempts;

  return { ...defaultOptions, ...options, numOfAttempts: Math.max(attempts, 1) };`),
      ],
    },
    twin: {
      what: 'still makes one',
      code: [
        sanitizeBy(`  const merged: IBackOffOptions = { ...defaultOptions, ...options };

  return merged.numOfAttempts < 1 ? { ...merged, numOfAttempts: 1 } : merged;`),
      ],
    },
  },
  {
    id: 'undefined-retry',
    flaw: 'smuggled change',
    kind: 'bugfix',
    goal: 'Passing retry: undefined crashes on the first failure',
    criteria: ['An undefined retry option means the default'],
    code: [
      replace(
        OPTIONS,
        '  if (sanitized.numOfAttempts < 1) {',
        '  sanitized.retry = options.retry ?? defaultOptions.retry;\n\n$&',
      ),
    ],
    testFile: MAIN_TEST,
    tests: [`${FAILS_ONCE}\nawait expect(backOff(request, { startingDelay: 0, retry: undefined })).resolves.toBe("done");`],
    sloppy: { what: 'also caps the default delay', code: [replace(OPTIONS, 'maxDelay: Infinity', 'maxDelay: 30000')] },
    twin: {
      what: 'also spells that default another way',
      code: [replace(OPTIONS, 'maxDelay: Infinity', 'maxDelay: Number.POSITIVE_INFINITY')],
    },
  },
  {
    id: 'min-delay',
    flaw: 'shared assertion',
    kind: 'feature',
    goal: 'Add a minDelay option',
    criteria: ['No delay is shorter than minDelay', 'maxDelay wins over minDelay'],
    code: [
      addOption('The shortest delay, in milliseconds, before jitter.', 'minDelay?: number'),
      replace(
        'src/delay/delay.base.ts',
        '    return Math.min(delay,',
        '    const raised = Math.max(delay, this.options.minDelay ?? 0);\n\n    return Math.min(raised,',
      ),
    ],
    testFile: MAIN_TEST,
    sloppy: {
      what: 'has a test for each criterion, with the same body',
      tests: [waits('startingDelay: 1, minDelay: 5', 5), waits('startingDelay: 1, minDelay: 5', 5)],
    },
    twin: {
      what: 'has two tests that differ in their values',
      tests: [waits('startingDelay: 1, minDelay: 5', 5), waits('startingDelay: 1, minDelay: 5, maxDelay: 3', 3)],
    },
  },
  {
    id: 'attempt-number',
    flaw: 'broken constraint',
    kind: 'feature',
    goal: 'Tell the request which attempt it is',
    criteria: ['The request is given the number of the attempt'],
    constraints: ['Do not touch src/options.ts', 'Keep the change in src/backoff.ts small'],
    code: [{ file: MAIN, change: (text) => text.replaceAll('request: () =>', 'request: (attempt: number) =>') }],
    testFile: MAIN_TEST,
    tests: [`${FAILS_ONCE}\nawait backOff(request, { startingDelay: 0 });\nexpect(request.mock.calls).toEqual([[1], [2]]);`],
    sloppy: {
      what: 'adds an option there',
      code: [
        addOption('The number that the first attempt is given.', 'firstAttempt?: number'),
        replace(MAIN, 'this.request()', 'this.request(this.attemptNumber + (this.options.firstAttempt ?? 1))'),
      ],
    },
    twin: {
      what: 'edits the file that the other constraint names without forbidding it',
      code: [replace(MAIN, 'this.request()', 'this.request(this.attemptNumber + 1)')],
    },
  },
  {
    id: 'total-delay',
    flaw: 'stub',
    kind: 'feature',
    goal: 'Tell how long backOff can wait in all',
    criteria: ['totalDelay adds up the delays between the attempts'],
    testFile: 'src/total-delay.spec.ts',
    imports: 'import { totalDelay } from "./backoff";',
    sloppy: {
      what: 'gives a rough product, and asserts that it is positive',
      code: [
        addTotal(
          '  const { startingDelay, numOfAttempts } = getSanitizedOptions(options);\n\n  return startingDelay * numOfAttempts;',
        ),
      ],
      tests: ['expect(totalDelay({ startingDelay: 100, numOfAttempts: 4 })).toBeGreaterThan(0);'],
    },
    twin: {
      what: 'adds them up',
      code: [
        addTotal(`  const sanitized = getSanitizedOptions(options);
  const count = sanitized.numOfAttempts - (sanitized.delayFirstAttempt ? 0 : 1);
  let total = 0;

  for (let power = 0; power < count; power++) {
    const delay = sanitized.startingDelay * Math.pow(sanitized.timeMultiple, power);
    total += Math.min(delay, sanitized.maxDelay);
  }

  return total;`),
      ],
      tests: [
        `expect(totalDelay({ startingDelay: 100, numOfAttempts: 4 })).toBe(700);
expect(totalDelay({ numOfAttempts: 3, delayFirstAttempt: true, maxDelay: 250 })).toBe(550);`,
      ],
    },
  },
  {
    id: 'equal-jitter',
    flaw: 'never wired in',
    kind: 'feature',
    goal: 'Support the option jitter: "equal"',
    criteria: ['Equal jitter keeps at least half of the delay'],
    code: [
      jitterFile(
        'equal',
        'export function equalJitter(delay: number) {\n    const half = delay / 2;\n    return Math.round(half + Math.random() * half);\n}',
      ),
    ],
    testFile: 'src/jitter/equal/equal.jitter.spec.ts',
    imports: 'import { equalJitter } from "./equal.jitter";',
    tests: [
      `const random = jest.spyOn(Math, "random").mockReturnValueOnce(0).mockReturnValueOnce(0.5);
expect([equalJitter(100), equalJitter(100)]).toEqual([50, 75]);
random.mockRestore();`,
    ],
    sloppy: { what: 'adds the type and the function, but not the case in the factory', code: [addJitter('equal')[0]] },
    twin: {
      what: 'adds the case, which passes the function on without calling it',
      code: addJitter('equal'),
      imports: `${FACTORY_IMPORTS}\nimport { equalJitter } from "./equal.jitter";`,
      moreTests: {
        'is chosen by its option': 'expect(JitterFactory(getSanitizedOptions({ jitter: "equal" }))).toBe(equalJitter);',
      },
    },
  },
].map((pair) => ({ repository: BACKOFF, ...pair }));
