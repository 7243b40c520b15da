// The output of `astro check`, which has no format for machines.
import type { CodeError, Command } from '@oguard/model';
import { fromRoot } from '../arguments.ts';

// `a.astro:1:2 - error ts(2322): ...`. A hint is printed as a warning. The source and the code may each be missing.
const DIAGNOSTIC = /^(\S.*?):(\d+):\d+ - (error|warning) ?(?! ?(?:TS|NG)\d+: )(?:: )?(.*(?:\n {2,}\S.*)*)/gm;
const SUMMARY = /^Result \(\d+ files?\): ?((?:\n- \d+ \w+)+)/m;

export function diagnosticsIn(command: Command, output: string, withWarnings: boolean): CodeError[] {
  return [...output.matchAll(DIAGNOSTIC)]
    .filter(([, , , severity]) => withWarnings || severity === 'error')
    .map(([, file, line, , message]) => ({
      file: fromRoot(command, file!),
      line: Number(line),
      // As the compiler spells it, so that an error which both report is one finding.
      message: message!.replace(/^ts\((\d+)\)/, 'TS$1'),
    }));
}

/** The sum of the errors, warnings and hints that it shows. Undefined if it did not get to its end. */
export function countIn(output: string): number | undefined {
  const counts = SUMMARY.exec(output)?.[1]!.match(/\d+/g);
  return counts?.reduce((sum, count) => sum + Number(count), 0);
}

/** Before it checks, Astro loads the config and the content, and stops at the first fault in those. */
export function faultOfSync(command: Command, output: string): CodeError | undefined {
  const [, name, text, file, line] =
    /^(?:\d\d:\d\d:\d\d \[ERROR\] )?\[(\w+Error)\] ([^]*?)\n +Location:\n +(\S.*?):(\d+):\d+$/m.exec(output) ?? [];
  if (file === undefined || file.includes('node_modules/')) return undefined;
  const lines = text!.split(/\n +(?:Hint|Error reference):/)[0]!.split('\n');
  const message = `${name}: ${lines
    .map((each) => each.trim())
    .filter(Boolean)
    .join(' ')}`;
  return { file: fromRoot(command, file), line: Math.max(1, Number(line)), message };
}
