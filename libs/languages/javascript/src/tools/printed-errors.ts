// The compilers' errors in the output of a command that runs whole.
import type { CodeError, Command, Failure } from '@oguard/model';
import { countIn, diagnosticsIn, faultOfSync } from './astro-check/diagnostics.ts';
import { printedByAngular } from './ngc/diagnostics.ts';
import { printedBySvelteCheck, svelteCheckFinished } from './svelte-check/diagnostics.ts';
import { typeErrorsIn } from './tsc/diagnostics.ts';

export function printedErrorsIn(command: Command, output: string): Failure[] {
  // A build runs other tools too, and one of those may print lines of the same shape.
  const isCheck = command.kind === 'typecheck';
  const found: CodeError[] = [
    ...(isCheck || svelteCheckFinished(output) ? printedBySvelteCheck(command, output) : []),
    ...(isCheck || countIn(output) !== undefined ? diagnosticsIn(command, output, false) : []),
    ...[/\bastro\b/.test(command.line) ? (faultOfSync(command, output) ?? []) : []].flat(),
  ];
  return [
    ...typeErrorsIn(command, output),
    ...printedByAngular(command, output),
    ...found.map((each): Failure => ({ ...each, level: 'diagnostic' })),
  ];
}
