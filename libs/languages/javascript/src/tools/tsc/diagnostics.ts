import type { Command, Failure } from '@oguard/model';
import { fromRoot } from '../arguments.ts';

// `a.ts(1,2): error TS1: ...`, the pretty `a.ts:1:2 - error TS1: ...`, or no place at all.
const DIAGNOSTIC = /^(?:(?!error TS)(\S.*?)(?:\((\d+),\d+\):|:(\d+):\d+ -) )?error (TS\d+: .*(?:\n {2,}\S.*)*)/gm;

export const typeErrorsIn = (command: Command, output: string): Failure[] =>
  Array.from(output.matchAll(DIAGNOSTIC), ([, file, line, prettyLine, message]) => ({
    level: 'diagnostic',
    message: message!,
    ...(file ? { file: fromRoot(command, file.replace(/^Error: /, '')), line: Number(line ?? prettyLine) } : {}),
  }));
