// What differs between two trees, file by file and line by line.
import type { Change, TreeId } from '@oguard/model';
import type { Objects } from './objects.ts';

type Lines = Pick<Change, 'line' | 'changedLines' | 'added'>;

const PATCH = ['-p', '-U0', '--inter-hunk-context=0', '--full-index', '--ignore-cr-at-eol', '--no-ext-diff', '--no-color'];
const STATUSES: Record<string, Change['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

function linesIn(patch: string): Lines {
  const hunks = [...patch.matchAll(/\n@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)];
  return {
    line: Math.max(1, Number(hunks[0]?.[2] ?? 1)),
    changedLines: hunks.reduce((sum, hunk) => sum + Number(hunk[1] ?? 1) + Number(hunk[3] ?? 1), 0),
    added: hunks.filter((hunk) => hunk[3] !== '0').map((hunk) => [Number(hunk[2]), Number(hunk[2]) + Number(hunk[3] ?? 1) - 1]),
  };
}

export const linesBetween = (objects: Objects, before: string, after: string): Lines =>
  linesIn(objects.run(['diff', ...PATCH, objects.write(before), objects.write(after)]));

export function changesBetween(objects: Objects, from: TreeId, to: TreeId): Change[] {
  const diff = (...flags: string[]): string => objects.run(['diff-tree', '-r', '-M', '-l2000', ...flags, from, to]);
  // A new file's lines are only counted, as its patch would be as large as it is.
  const fields = diff('-z', '--raw', '--numstat').split('\0');
  let field = 0;
  const entries: { ids: string; letter: string; before: string | undefined; path: string }[] = [];
  while (fields[field]!.startsWith(':')) {
    const [, , old, now, status] = fields[field++]!.split(' ');
    const letter = status![0]!;
    entries.push({ ids: `${old}..${now}`, letter, before: letter === 'R' ? fields[field++] : undefined, path: fields[field++]! });
  }
  const edited = entries.some(({ letter }) => 'MR'.includes(letter)) ? diff(...PATCH, '--diff-filter=MR') : '';
  const patches = new Map(edited.split('\ndiff --git ').map((patch) => [/\nindex (\S+)/.exec(patch)?.[1], patch]));
  return entries.map(({ ids, letter, before, path }): Change => {
    const [gained = 0, lost = 0] = fields[field]!.split('\t', 2).map((count) => Number(count) || 0);
    field += letter === 'R' ? 3 : 1;
    const lines: Lines = 'MR'.includes(letter)
      ? linesIn(patches.get(ids) ?? '')
      : { line: 1, changedLines: gained + lost, added: gained > 0 ? [[1, gained]] : [] };
    return { path, status: STATUSES[letter] ?? 'modified', ...(before === undefined ? {} : { from: before }), ...lines };
  });
}
