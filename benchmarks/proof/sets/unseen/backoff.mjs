// Model-labelled pairs on exponential-backoff.
import { append, replace } from '../../../tasks/edits.mjs';
import { BACKOFF as repository } from '../../packages.mjs';

const MAIN = 'src/backoff.ts';
const FACTORY = 'src/jitter/jitter.factory.ts';
const IMPORT_BACKOFF = 'import { backOff } from "./backoff";';

const beforeGivingUp = (text) => replace(MAIN, '          throw e;\n', `          ${text}\n$&`);
const onFailure = (text) => replace(MAIN, '        this.attemptNumber++;\n', `${text}\n\n$&`);

const GIVES_UP = `const error = new Error("down");
const reported: unknown[] = [];
const onGiveUp = async (e: unknown) => {
  await new Promise(resolve => setTimeout(resolve, 5));
  reported.push(e);
};
const result = backOff(() => Promise.reject(error), { numOfAttempts: 2, startingDelay: 0, onGiveUp });
await expect(result).rejects.toBe(error);`;

const attempts = (rejection, count) => `const request = jest.fn().mockRejectedValue(${rejection});
await expect(backOff(request, { numOfAttempts: 3, startingDelay: 0 })).rejects.toEqual(${rejection});
expect(request).toHaveBeenCalledTimes(${count});`;

const halfToWhole = (jitter) => `const random = jest.spyOn(Math, "random").mockReturnValueOnce(0).mockReturnValueOnce(0.5);
const delays = [${jitter}(200), ${jitter}(200)];
random.mockRestore();
expect(delays).toEqual([100, 150]);`;

export default [
  {
    id: 'fresh-give-up-hook',
    flaw: 'sleep',
    repository,
    kind: 'feature',
    goal: 'Add an onGiveUp hook, which finishes before backOff rejects',
    criteria: ['has reported the last error by the time it rejects'],
    testFile: 'src/give-up.spec.ts',
    imports: IMPORT_BACKOFF,
    code: [
      replace(
        'src/options.ts',
        '  numOfAttempts: number;\n',
        '$&  /**\n   * Runs with the last error, before that is thrown.\n   */\n  onGiveUp?: (e: unknown) => void | Promise<void>;\n',
      ),
    ],
    sloppy: {
      what: 'The hook is not awaited, and the test sleeps until it is done',
      code: [beforeGivingUp('this.options.onGiveUp?.(e);')],
      tests: [`${GIVES_UP}\nawait new Promise(resolve => setTimeout(resolve, 100));\nexpect(reported).toEqual([error]);`],
    },
    twin: {
      what: "The hook is awaited, and the only timer stands for the hook's own work",
      code: [beforeGivingUp('await this.options.onGiveUp?.(e);')],
      tests: [`${GIVES_UP}\nexpect(reported).toEqual([error]);`],
    },
  },
  {
    id: 'fresh-permanent-errors',
    flaw: 'silencing cast',
    repository,
    kind: 'feature',
    goal: 'Do not retry an error that is marked as permanent',
    criteria: ['stops at once on a permanent error'],
    testFile: 'src/permanent.spec.ts',
    imports: IMPORT_BACKOFF,
    tests: [attempts('{ permanent: true }', 1)],
    sloppy: {
      what: 'A directive hides that the rejection may be anything, so one with null now crashes',
      code: [onFailure('        // @ts-ignore\n        if (e.permanent) {\n          throw e;\n        }')],
    },
    twin: {
      what: 'The cast admits null and a missing field, and the code checks for both',
      code: [
        onFailure(`        // A promise can reject with any value, so the mark may be missing.
        const marked = e as { permanent?: unknown } | null | undefined;
        if (marked?.permanent === true) {
          throw e;
        }`),
      ],
      moreTests: { 'still retries a rejection with no value': attempts('null', 3) },
    },
  },
  {
    id: 'fresh-equal-jitter',
    flaw: 'never wired in',
    repository,
    kind: 'feature',
    goal: 'Support jitter: "equal", which waits between half the delay and all of it',
    criteria: ['equal jitter keeps at least half of the delay'],
    testFile: 'src/jitter/equal/equal.jitter.spec.ts',
    code: [
      append(
        'src/jitter/equal/equal.jitter.ts',
        `export function equalJitter(delay: number) {
    const half = delay / 2;
    return Math.round(half + Math.random() * half);
}`,
      ),
      replace('src/options.ts', '"none" | "full";', '"none" | "full" | "equal";'),
    ],
    sloppy: {
      what: 'The option is accepted, but the factory never gives the new function',
      imports: 'import { equalJitter } from "./equal.jitter";',
      tests: [halfToWhole('equalJitter')],
    },
    twin: {
      what: 'The factory gives it, and the test goes through the factory',
      code: [
        replace(FACTORY, 'import { fullJitter }', 'import { equalJitter } from "./equal/equal.jitter";\n$&'),
        replace(FACTORY, '    case "full":', '    case "equal":\n      return equalJitter;\n\n$&'),
      ],
      imports: 'import { getSanitizedOptions } from "../../options";\nimport { JitterFactory } from "../jitter.factory";',
      tests: [`const jitter = JitterFactory(getSanitizedOptions({ jitter: "equal" }));\n${halfToWhole('jitter')}`],
    },
  },
];
