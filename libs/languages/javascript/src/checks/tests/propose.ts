import { extname } from 'node:path';
import type { CheckContext, Proposal, SelectedTest, Suite } from '@oguard/model';
import { folderOf, isCode, isInside, isNamedAsTest, languageOf } from '@oguard/util';
import { ownRunnerOf } from './own-runner.ts';

export function proposeTests(selected: SelectedTest[]): Proposal[] {
  return selected.map(({ file, ...rest }) => ({
    // A second command of one project may run the same file under another config.
    id: file === undefined ? rest.suite.command.id : `test:${file}${/#\d+$/.exec(rest.suite.command.id)?.[0] ?? ''}`,
    command: rest.suite.command,
    files: file === undefined ? [] : [file],
    ...rest,
  }));
}

/** Each deleted test file, under the nearest command that would have run it. */
export function proposeDeletedTests(
  { radius }: CheckContext,
  suites: Suite[],
  files: string[],
  readBaseline: (path: string) => string | undefined,
): Proposal[] {
  const able = suites.filter(({ tests }) => tests.length > 0).toSorted((a, b) => b.command.cwd.length - a.command.cwd.length);
  const ending = (path: string): string => languageOf(path) ?? path.slice(path.lastIndexOf('.', path.lastIndexOf('.') - 1));
  return files.flatMap((file) => {
    const own = ownRunnerOf(file, readBaseline);
    const mayRun = ({ command, tests }: Suite): boolean =>
      own ? command.tool === own : !command.endToEnd || tests.some((test) => folderOf(test) === folderOf(file));
    // Mocha takes any file in its folders for a test.
    const isAlike = (test: string): boolean =>
      isCode(file) && !isNamedAsTest(file)
        ? !isNamedAsTest(test) && folderOf(test) === folderOf(file) && extname(test) === extname(file)
        : ending(test) === ending(file);
    const suite = able.filter(mayRun).find(({ command, tests }) => isInside(file, command.cwd) && tests.some(isAlike));
    if (!suite) return [];
    const footprint = { ...radius.footprintOfProject(radius.ownerOf(file)), missing: [] };
    return [
      { id: `test:${file}`, command: suite.command, files: [file], reason: 'it was deleted', distance: 0, covers: [], footprint },
    ];
  });
}
