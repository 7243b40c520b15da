import type { Command, Failure } from '@oguard/model';
import { fromRoot } from '../arguments.ts';

// `a.ts(1,2): error TS1: ...`, the pretty `a.ts:1:2 - error TS1: ...`, or no place at all.
const DIAGNOSTIC = /^(?:(?!error TS)(\S.*?)(?:\((\d+),\d+\):|:(\d+):\d+ -) )?error (TS\d+: .*(?:\n {2,}\S.*)*)/gm;

/** The frameworks' checkers: svelte-check for people and for machines, and `astro check`. */
const OF_FRAMEWORKS = [
  /^(?<file>\S.*\.\w+):(?<line>\d+):\d+\nError: (?<message>.*)/gm,
  /^\d+ ERROR "(?<file>.+?)" (?<line>\d+):\d+ "(?<message>.*)"$/gm,
  /^(?<file>\S.*?):(?<line>\d+):\d+ - error:? (?<message>(?!TS\d).*)/gm,
];

export function typeErrorsIn(command: Command, output: string): Failure[] {
  const ofCompiler = Array.from(output.matchAll(DIAGNOSTIC), ([, file, line, prettyLine, message]): Failure => ({
    level: 'diagnostic',
    message: message!,
    ...(file ? { file: fromRoot(command, file), line: Number(line ?? prettyLine) } : {}),
  }));
  const others = command.kind === 'typecheck' && command.tool === 'other' ? OF_FRAMEWORKS : [];
  const ofFrameworks = others.flatMap((pattern) =>
    Array.from(output.matchAll(pattern), ({ groups }): Failure => {
      const { file, line, message } = groups!;
      return { level: 'diagnostic', message: message!, file: fromRoot(command, file!), line: Number(line) };
    }),
  );
  return [...ofCompiler, ...ofFrameworks];
}
