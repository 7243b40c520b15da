// The lines of one file's diff, with marks and findings at their places.
import type { FileDiff } from '@oguard/model';
import { getOrInsert, groupBy, messageOf } from '@oguard/util';
import { createContext, Fragment, type JSX } from 'preact';
import { useContext, useMemo, useRef, useState } from 'preact/hooks';
import type { DiffRow } from '../../rows.ts';
import type { FileView, FindingView } from '../../snapshot.ts';
import { toneOf, Words } from '../parts.tsx';
import { FindingAtLine } from '../sections/findings.tsx';
import { foldRows, hunkRowsOf, type FoldedGap, type HunkRows, type LineRun } from './folding.ts';
import { Gap } from './gap.tsx';
import { Lazy } from './lazy.tsx';
import { DiffLine } from './line.tsx';
import { paint, type PaintedPiece } from './paint.ts';

export const MOST_ROWS_DRAWN = 2000;
const ROWS_AT_ONCE = 40;
const PAINTED_AT_ONCE = 1000;
const OF_NO_LINE =
  /^(scope|bugfix|feature|kind|metric|migration|maintenance|investigation|discovery)\.|^(acceptance\.unknown|diff\.too-large|test\.missing)$/;

interface Surroundings {
  findings: FindingView[];
  tests: string[];
  /** The page is then drawn as it is scrolled to. Otherwise it is drawn whole, so that the browser's own search finds every line. */
  isLarge: boolean;
  /** Undefined in a report. */
  fetchFile: ((from: string, to: string, path: string) => Promise<FileDiff>) | undefined;
}

export const DiffSurroundings = createContext<Surroundings>({ findings: [], tests: [], isLarge: false, fetchFile: undefined });

export type ShownFile = FileDiff & Partial<FileView>;

/** Colours a row when it is first drawn, together with its neighbours. */
function painterOf(path: string, hunks: HunkRows[]): (row: DiffRow) => PaintedPiece[] {
  const parts = new Map<DiffRow, DiffRow[]>();
  for (const { rows } of hunks)
    for (let start = 0; start < rows.length; start += PAINTED_AT_ONCE) {
      const part = rows.slice(start, start + PAINTED_AT_ONCE);
      for (const row of part) parts.set(row, part);
    }
  const painted = new Map<DiffRow[], ReturnType<typeof paint>>();
  return (row) => getOrInsert(painted, parts.get(row)!, () => paint(path, parts.get(row)!)).get(row)!;
}

interface BodyProps {
  file: ShownFile;
  from: string;
  to: string;
}

export function DiffBody({ file, from, to }: BodyProps): JSX.Element {
  const { findings, tests, isLarge, fetchFile } = useContext(DiffSurroundings);
  const { path, status, marks = [], findings: places = [] } = file;
  const [fetched, setFetched] = useState<{ pair: string; whole: FileDiff }>();
  const [unfolded, setUnfolded] = useState<LineRun[]>([]);
  const [fault, setFault] = useState<string>();
  const element = useRef<HTMLDivElement>(null);
  const whole = fetched?.pair === from + to ? fetched.whole : undefined;
  const { isCut, length, hunks: given } = whole ?? file;

  const hunks = useMemo(() => hunkRowsOf({ hunks: given }), [given]);
  const piecesOf = useMemo(() => painterOf(path, hunks), [hunks]);
  const items = useMemo(
    () =>
      foldRows(
        hunks,
        isCut ? 0 : length,
        places.map(({ line }) => line),
        unfolded,
      ),
    [hunks, unfolded, file],
  );

  async function unfold(run?: LineRun): Promise<void> {
    try {
      if (fetchFile && !whole) setFetched({ pair: from + to, whole: await fetchFile(from, to, path) });
      if (run) setUnfolded((runs) => [...runs, run]);
      setFault(undefined);
      // The button may be gone once its lines are shown, and the keyboard must keep its place.
      setTimeout(() => document.activeElement === document.body && element.current?.focus({ preventScroll: true }));
    } catch (error) {
      setFault(`More lines could not be fetched from \`oguard ui\`: ${messageOf(error)}`);
    }
  }

  const numberOf = ({ sign, old, now }: DiffRow): number | undefined =>
    status === 'deleted' ? old : sign === '-' ? undefined : now;
  const shownLines = new Set(items.flatMap((item) => ('run' in item ? [] : (numberOf(item) ?? []))));
  const notes = groupBy(
    places.flatMap((place) => {
      const finding = findings.find(({ id }) => id === place.id);
      return finding ? { ...place, finding } : [];
    }),
    // A finding about the whole file or change stands above its lines.
    ({ line, finding, threw }) => (shownLines.has(line) && (threw || !OF_NO_LINE.test(finding.rule_id)) ? String(line) : 'file'),
  );
  const notesAt = (line: number | 'file' | undefined): JSX.Element[] | undefined =>
    notes
      .get(String(line))
      ?.map(({ finding, threw }) => <FindingAtLine key={finding.id + threw} finding={finding} threw={threw} />);
  const markAt = new Map(marks.map((mark) => [mark.line, mark]));

  function drawn(item: DiffRow | FoldedGap): JSX.Element {
    if ('run' in item)
      return (
        <Gap
          key={`gap ${item.run[1]}`}
          gap={item}
          length={length}
          canAsk={!!fetchFile && !whole}
          unfold={(run) => void unfold(run)}
        />
      );
    const number = numberOf(item);
    const finding = notes.get(String(number))?.[0].finding;
    const mark = item.sign === '-' ? undefined : markAt.get(item.now);
    return (
      <Fragment key={`${item.old} ${item.now}`}>
        <DiffLine
          row={item}
          pieces={piecesOf(item)}
          mark={mark}
          tests={tests}
          path={path}
          tone={finding && toneOf(finding.severity)}
        />
        {notesAt(number)}
      </Fragment>
    );
  }

  const batches = Array.from({ length: Math.ceil(items.length / ROWS_AT_ONCE) }, (_, index) =>
    items.slice(index * ROWS_AT_ONCE, (index + 1) * ROWS_AT_ONCE),
  );
  const isMaskedAlike = hunks.some(({ rows }) =>
    rows.some(
      (row, index) =>
        row.sign === '-' &&
        row.text.includes('***') &&
        rows.slice(index, index + 20).some(({ sign, text }) => sign === '+' && text === row.text),
    ),
  );
  const remarks = [
    ...(whole ?? file).notes,
    ...(isMaskedAlike ? ['Lines that look the same differ in a masked value.'] : []),
    ...(file.unmeasured ? [`Some of its lines were not measured, as ${file.unmeasured}.`] : []),
  ];
  return (
    <div class={`lines${marks.length > 0 ? ' with-marks' : ''}${length > 9999 ? ' long' : ''}`} ref={element} tabIndex={-1}>
      {remarks.length > 0 && <p class="remark">{remarks.join(' ')}</p>}
      {notesAt('file')}
      {batches.map((batch, index) => (
        <Lazy rows={batch.length} isEager={index === 0 || (!isLarge && items.length < MOST_ROWS_DRAWN)}>
          {() => batch.map(drawn)}
        </Lazy>
      ))}
      {isCut && (
        <p class="remark cut warn">
          <span>
            <Words
              text={
                fetchFile
                  ? 'This diff is cut for its size.'
                  : 'This diff is cut for its size. The page of `oguard ui` shows more.'
              }
            />
          </span>
          {fetchFile && !whole && (
            <button type="button" onClick={() => void unfold()}>
              Show the rest
            </button>
          )}
        </p>
      )}
      {fault && (
        <p class="remark cut bad" role="alert">
          <Words text={fault} />
        </p>
      )}
    </div>
  );
}
