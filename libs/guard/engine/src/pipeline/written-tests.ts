import { unreportedIn, type Diff } from '@oguard/drift';
import type { PlannedCheck } from '@oguard/model';
import type { ReviewedChange } from '@oguard/proof';
import { isNamedAsOtherTest, languageNamed, languageOfFile } from '@oguard/registry';
import { isCode, languageOf } from '@oguard/util';

/** Finds the tests that a check's files declare and its run lacks. Each answer is kept, as a review is made many times. */
export function unreportedTests(diff: Diff, checks: PlannedCheck[]): ReviewedChange['unreported'] {
  const answers = new Map<PlannedCheck, ReturnType<ReviewedChange['unreported']>>();
  const filesOf = ({ files: [file], command, footprint }: PlannedCheck): string[] => {
    if (file !== undefined) return languageOfFile(file)?.tests.targets?.filesOf(file, (path) => diff.now(path)) ?? [file];
    return languageNamed(command.provided?.language)?.tests.wholeRunNamesTests
      ? footprint.files.filter((path) => isNamedAsOtherTest(path) && diff.analysis.ownerOf(path) === command.project)
      : [];
  };
  return (check, timesRun) => {
    // Each read starts git, so the first takes in all.
    if (answers.size === 0)
      diff.readAll(
        diff.tree,
        checks.flatMap(({ command, files }) => (command.kind === 'test' ? files : [])),
      );
    if (!answers.has(check)) {
      const files = filesOf(check).filter((path) => isCode(path) || languageOf(path));
      const texts = diff.readAll(diff.tree, files);
      answers.set(
        check,
        unreportedIn(
          files.map((path, index) => [path, texts[index] ?? '']),
          timesRun,
        ),
      );
    }
    return answers.get(check)!;
  };
}
