// Matches the tests that a change writes with their runs.
import type { BaselineTests, PlannedCheck, TestCase } from '@oguard/model';
import type { ProofContext } from './context.ts';
import { titleOf } from './criteria.ts';

export type Written = BaselineTests['written'][number];

export function writtenIn({ change }: ProofContext, { files, covers, command }: PlannedCheck): Written[] {
  // A file that is run may stand for several, and a command that runs whole for all that it covers.
  const isOwn = (file: string): boolean =>
    files.includes(file) || ((files.length === 0 || !!command.provided) && covers.includes(file));
  return command.kind === 'test' ? change.baselineTests.written.filter(({ file }) => isOwn(file)) : [];
}

/** A runner fills in the placeholders of a title, and adds a case's arguments to the name of a function. */
export function isRunOf({ path, line }: Written, test: TestCase): boolean {
  const [title, name] = [path.at(-1)!, test.path.at(-1)!];
  if (name === title) return test.line === line || titleOf(test).endsWith(path.join(' > '));
  const fixedPart = /^[^$%]*(?=[$%])/.exec(title)?.[0];
  if (fixedPart === undefined) return name.startsWith(`${title}[`) || name.startsWith(`${title}(`);
  return fixedPart === '' ? test.line === line : name.startsWith(fixedPart);
}
