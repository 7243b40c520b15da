import type { Reading, ToolDriver } from '@oguard/model';
import { clip } from '@oguard/util';

const NUMBER = /(?<![\w.])-?(\d{1,3}(,\d{3})+(?!\d)|\d+|(?=\.\d))(\.\d+)?(e[+-]?\d+)?/gi;

/** A command whose last line holds one number. */
export const metric: ToolDriver = {
  // Its own output goes last, after any warning that a tool prints as it exits.
  line: ({ line }) => `exec 2>&1; (${line}\n) >{scratch}/out; status=$?; echo; cat {scratch}/out; exit $status`,
  plainWords: () => undefined,
  read(command, units, { exitCode, output, durationMs }) {
    const last = output
      .trim()
      .split(/[\r\n]/)
      .at(-1)!
      .trim();
    const numbers = last.match(NUMBER) ?? [];
    const fault =
      exitCode === 0
        ? `prints ${numbers.length === 0 ? 'no number' : 'more than one number'} on its last line`
        : `exits with status ${exitCode}`;
    const obstacle = {
      reason: `${command.id} ${fault}: ${clip(last, 120) || '(nothing)'}`,
      nextAction: 'Make it succeed, and print one number on its last line.',
    };
    const base = { tests: [], failures: [], durationMs };
    return units.map((): Reading =>
      exitCode === 0 && numbers.length === 1
        ? { ...base, status: 'passed', value: Number(numbers[0].replaceAll(',', '')) }
        : { ...base, status: 'unknown', obstacle },
    );
  },
};
