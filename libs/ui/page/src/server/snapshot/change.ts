// The diff of a change, with the guard's knowledge laid over it.
import { provenLinesIn, type Differ, type DiffRequest } from '@oguard/engine';
import type { ChangedLinesOfFile, Contract, FileDiff, TreeDiff, Verdict } from '@oguard/model';
import type { Repository } from '@oguard/store';
import { clip, getOrInsert, groupBy, isGuardFile, oneLine } from '@oguard/util';
import { diffRowsOf } from '../../rows.ts';
import type { ChangeView, FileView, LineMark, TriedBreak } from '../../snapshot.ts';
import { attentionTo } from './attention.ts';

/** With the rest of a page, these keep a report under 5 MB. */
const ROOM = { changedLines: 15_000, bytes: 2_400_000 };
const BYTES_OF_DETAIL = 500_000;
const LONGEST_LINE = 2000;
const CONTEXT_IN_A_FILE = 20;

interface ShownChange extends Pick<DiffRequest, 'from' | 'to' | 'wants' | 'mostFiles'> {
  verdict: Verdict | undefined;
  contract: Contract | undefined;
  isFile?: boolean;
}

export async function changeView(repository: Repository, differ: Differ, shown: ShownChange): Promise<ChangeView> {
  const { verdict, contract, isFile, ...sides } = shown;
  // A fast check measures no line, but what the last final one found still holds for a file that is as it was then.
  const measured = verdict?.changed_lines?.files ?? (verdict?.mode === 'fast' ? provenLinesIn(repository, verdict.tree) : []);
  const lines = new Map(measured.map((file) => [file.path, file]));
  const { areaOf, rank } = attentionTo(verdict, contract, (path) => lines.get(path));
  const places = groupBy(
    (verdict?.violations ?? []).flatMap(({ id, file, line, thrown_at }) => [
      { id, file, line, threw: false },
      ...(thrown_at && (thrown_at.file !== file || thrown_at.line !== line) ? [{ id, ...thrown_at, threw: true }] : []),
    ]),
    ({ file }) => file,
  );
  const diff = await differ.between({
    ...sides,
    rank,
    room: { ...ROOM },
    longestLine: LONGEST_LINE,
    moreContext: isFile ? CONTEXT_IN_A_FILE : 0,
    marked: (path) => places.get(path)?.map(({ line }) => line) ?? [],
  });
  const marker = new Marker();
  const files = diff.files.map((file): FileView => {
    const own = [file.path, ...(file.from === undefined ? [] : [file.from])].flatMap((path) => places.get(path) ?? []);
    return {
      ...file,
      area: areaOf(file),
      marks: marker.marksOf(file, lines.get(file.path)),
      unmeasured: lines.get(file.path)?.unmeasured?.reason,
      findings: own.map(({ id, line, threw }) => ({ id, line, threw })),
    };
  });
  return { ...diff, files, tests: [...marker.tests.keys()], isLoading: sides.mostFiles !== undefined && diff.unlisted > 0 };
}

/** Null if there are none. */
export async function editsView(
  differ: Differ,
  sides: Required<Pick<DiffRequest, 'from' | 'to' | 'wants'>>,
): Promise<TreeDiff | null> {
  const wants = (path: string): boolean => sides.wants(path) && (!isGuardFile(path) || path.endsWith('policy.yaml'));
  const diff = await differ.between({ ...sides, wants, room: { changedLines: 2000, bytes: 200_000 }, longestLine: LONGEST_LINE });
  return diff.files.length > 0 ? diff : null;
}

const inShort = (code: string): string => clip(code.replace(/\s*\n\s*/g, ' '), 70);

/** Names each test once for a whole change, and gives the first files the room for details. */
export class Marker {
  readonly tests = new Map<string, number>();
  private room = BYTES_OF_DETAIL;

  marksOf(file: FileDiff, measured: ChangedLinesOfFile | undefined): LineMark[] {
    if (!measured) return [];
    const rows = file.hunks.flatMap(diffRowsOf).filter(({ sign }) => sign !== '-');
    const plain = new Set(rows.filter(({ text }) => !text.includes('***')).map(({ now }) => now));
    const masked = rows.filter(({ now }) => !plain.has(now));
    return measured.lines.map(({ line, state, tests, breaks }): LineMark => {
      if (this.room <= 0) return { line, state };
      const detail = {
        tests: tests.map((test) => this.placeOf(test)),
        breaks: breaks.map((each) => {
          // A break quotes its code, and so would give away what the diff masks.
          const isQuotable = plain.has(line) && !masked.some(({ now }) => each.line <= now && now <= each.end_line);
          const edit: TriedBreak['edit'] = isQuotable ? [inShort(each.original), inShort(each.replacement)] : undefined;
          return { edit, outcome: each.outcome, by: each.noticed_by && this.placeOf(each.noticed_by) };
        }),
      };
      this.room -= JSON.stringify(detail).length;
      return { line, state, detail };
    });
  }

  private placeOf({ file, name }: { file: string; name: string }): number {
    const title = oneLine(name ? `${file} › ${name}` : `${file}, outside its tests`);
    return getOrInsert(this.tests, title, () => {
      this.room -= title.length;
      return this.tests.size;
    });
  }
}
