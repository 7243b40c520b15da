// Source that is too deep to parse. The parser is native, so running out of stack there would end the whole process.
import { join } from 'node:path';
import { assetsDir, spawnWithInput } from '@oguard/os';
import { mayExceedAt } from './nesting.ts';

/** Nodes and lists of nodes. A little further on, comparing two trees runs out of stack. */
const DEEPEST = 2000;

export function excessIn(source: string, lang: string): { offset: number; message: string } | undefined {
  // A bracket or an operator makes two levels at most.
  const offset = source.length > DEEPEST ? mayExceedAt(source, DEEPEST / 2) : undefined;
  if (offset === undefined) return undefined;
  const attempt = spawnWithInput(process.execPath, [join(assetsDir(), 'try-parse.cjs'), lang], { input: source });
  return attempt.status === 0 && Number(attempt.stdout.toString()) <= DEEPEST
    ? undefined
    : { offset, message: `its syntax is nested more than ${DEEPEST} levels deep` };
}
