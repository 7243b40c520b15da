// What a test file's own text says will run, to hold against what its runner reports.
import { WHOLE_FILE_TITLE } from '@oguard/common';
import type { TestOutline } from '@oguard/model';
import { languageOf } from '@oguard/util';
import { outlineTests, runs, titleOf } from './outline.ts';

/** A call that may declare a test. Finding its title in the run spares the parse. */
const TITLED_CALL =
  /[\w)]\(\s*(['"`])((?:(?!\1)[^\\\n]|\\.)+)\1\s*,\s*(?:async\b|function\b|\{|\([^()]*\)\s*=>|[\w$]+\s*(?:=>|\)))/g;

const testsIn = (file: string, text: string): TestOutline[] => outlineTests(file, text, () => false)?.tests ?? [];

/** The tests that a file's own text keeps from running. */
export const writtenSkips = (file: string, text: string): { title: string; line: number }[] =>
  testsIn(file, text)
    .filter((test) => !runs(test))
    .map((test) => ({ title: titleOf(test), line: test.line }));

/** The tests whose name is written more often than a run has it. A computed name tells nothing. */
export function unreportedIn(
  files: [path: string, text: string][],
  timesRun: (name: string) => number,
): { name: string; file: string; line: number }[] {
  const lacking = <T extends { name: string }>(all: T[]): T[] => {
    const counts = new Map<string, number>();
    for (const { name } of all) counts.set(name, (counts.get(name) ?? 0) + 1);
    return all.filter(
      ({ name }) => name !== WHOLE_FILE_TITLE && !/^$|\$[\w{]|%\w/.test(name) && counts.get(name)! > timesRun(name),
    );
  };
  const isSuspect = ([path, text]: [string, string]): boolean =>
    languageOf(path) !== undefined ||
    lacking(Array.from(text.matchAll(TITLED_CALL), (match) => ({ name: match[2]! }))).length > 0;
  return lacking(
    files
      .filter(isSuspect)
      .flatMap(([path, text]) => testsIn(path, text).filter(runs))
      .map(({ path, file, line }) => ({ name: path.at(-1)!, file, line })),
  );
}
