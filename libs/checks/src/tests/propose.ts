import type { Proposal, SelectedTest } from '@oguard/model';

export function proposeTests(selected: SelectedTest[]): Proposal[] {
  return selected.map(({ suite: { command, sequential }, file, ...rest }) => ({
    // A second command of one project may run the same file under another config.
    id: file === undefined ? command.id : `test:${file}${/#\d+$/.exec(command.id)?.[0] ?? ''}`,
    command,
    files: file === undefined ? [] : [file],
    sequential,
    ...rest,
  }));
}
