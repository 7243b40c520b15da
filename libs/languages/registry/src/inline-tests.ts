// Where tests stand in the file that they test, laying new tests over old code means taking a file apart.
import { languageOfFile } from './table.ts';

/** Whether two versions of a source file differ in the tests that they hold. */
export function holdsOtherTests(path: string, before = '', after = ''): boolean {
  const inline = languageOfFile(path)?.tests.inline;
  return inline !== undefined && inline.split(path, before).tests !== inline.split(path, after).tests;
}

/** One version's code with another's tests. */
export function withTestsOf(path: string, code: string, tests: string): string {
  const inline = languageOfFile(path)!.tests.inline!;
  const [kept, given] = [inline.split(path, code), inline.split(path, tests)];
  return kept.code === given.code ? tests : `${kept.code}\n\n${given.tests}`;
}
