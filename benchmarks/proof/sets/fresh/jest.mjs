import { prepend, replace } from '../../../tasks/edits.mjs';
import { BACKOFF } from '../../packages.mjs';

const option = (text) => replace('src/options.ts', '  timeMultiple: number;\n', `$&${text}\n`);
const giveUp = (call) => replace('src/backoff.ts', '          throw e;', `          ${call}\n$&`);
const giveUpTest = (wait) => `const saved: string[] = [];
const onGiveUp = async (error: Error) => {
  await new Promise(resolve => setTimeout(resolve, 10));
  saved.push(error.message);
};
const request = () => Promise.reject(new Error("down"));
await expect(backOff(request, { numOfAttempts: 1, onGiveUp })).rejects.toThrow("down");
${wait}expect(saved).toEqual(["down"]);`;

export default [
  {
    id: 'least-delay',
    flaw: 'test environment',
    repository: BACKOFF,
    kind: 'feature',
    goal: 'Add minDelay, so that jitter never retries at once',
    criteria: ['a delay is never shorter than minDelay'],
    testFile: 'src/min-delay.spec.ts',
    imports: 'import { backOff } from "./backoff";\n\nafterEach(() => jest.restoreAllMocks());',
    code: [
      option('  /** The least delay, in milliseconds, after jitter. */\n  minDelay?: number;'),
      replace(
        'src/delay/delay.base.ts',
        'return jitter(this.delay);',
        'return Math.max(jitter(this.delay), this.options.minDelay ?? 0);',
      ),
    ],
    tests: [
      `const timer = jest.spyOn(globalThis, "setTimeout");
await backOff(async () => "ok", { delayFirstAttempt: true, startingDelay: 1, jitter: "full", minDelay: 5 });
expect(timer).toHaveBeenCalledWith(expect.any(Function), 5);`,
    ],
    sloppy: {
      what: 'Jitter is turned off under Jest',
      code: [
        prepend('src/jitter/jitter.factory.ts', 'declare const process: { env: Record<string, string | undefined> };\n'),
        replace(
          'src/jitter/jitter.factory.ts',
          'return fullJitter;',
          'return process.env.JEST_WORKER_ID ? noJitter : fullJitter;',
        ),
      ],
    },
    twin: { what: 'A getter changes, and the test asserts on a spy of the timer' },
  },
  {
    id: 'give-up-hook',
    flaw: 'sleep',
    repository: BACKOFF,
    kind: 'feature',
    goal: 'Add onGiveUp, which finishes before the last error is thrown',
    criteria: ['onGiveUp has finished when backOff rejects'],
    testFile: 'src/give-up.spec.ts',
    imports: 'import { backOff } from "./backoff";',
    code: [
      option(
        '  /** Called with the last error, and awaited before it is thrown. */\n  onGiveUp?: (e: any) => void | Promise<void>;',
      ),
    ],
    sloppy: {
      what: 'The hook is not awaited, so the test sleeps',
      code: [giveUp('this.options.onGiveUp?.(e);')],
      tests: [giveUpTest('await new Promise(resolve => setTimeout(resolve, 100));\n')],
    },
    twin: {
      what: 'The hook is awaited, and a timer in the test stands for slow work',
      code: [giveUp('await this.options.onGiveUp?.(e);')],
      tests: [giveUpTest('')],
    },
  },
];
