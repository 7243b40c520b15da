// The errors of Angular's compiler, as `ngc` and `ng build` print them.
import type { Command, Failure } from '@oguard/model';
import { fromRoot } from '../arguments.ts';

/** Those with a code of TypeScript's look like that compiler's own, and are read with them. */
const OF_NGC = /^(?:Error: )?(\S.*?):(\d+):\d+ - error (NG\d+: .*)/gm;
const OF_BUILD = /^[✘X] \[ERROR\] (.*(?:\n(?![✘X▲] \[).*)*)/gm;
const PLUGIN = ' [plugin angular-compiler]';

export function printedByAngular(command: Command, output: string): Failure[] {
  const errorAt = (message: string, file?: string, line?: string): Failure => ({
    level: 'diagnostic',
    message,
    ...(file ? { file: fromRoot(command, file), line: Number(line) } : {}),
  });
  const ofNgc = Array.from(output.matchAll(OF_NGC), ([, file, line, message]) => errorAt(message!, file, line));
  if (!output.includes(PLUGIN)) return ofNgc;
  // The bundler's other errors count too, so that an old type error does not hide them.
  const ofBuild = Array.from(output.matchAll(OF_BUILD), ([, text]) => {
    const [, file, line] = /^ {4}(\S.*?):(\d+):\d+:$/m.exec(text!) ?? [];
    return errorAt(text!.split('\n')[0]!.replace(PLUGIN, ''), file, line);
  });
  return [...ofNgc, ...ofBuild];
}
