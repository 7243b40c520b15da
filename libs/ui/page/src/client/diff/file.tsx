// A file of a diff, and a list of such files.
import type { LineState, TreeDiff } from '@oguard/model';
import { baseName, counted, DIFF_IS_GONE } from '@oguard/util';
import type { JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { LineMark } from '../../snapshot.ts';
import { Badge, Exactly } from '../parts.tsx';
import { DiffBody, DiffSurroundings, MOST_ROWS_DRAWN, type ShownFile } from './body.tsx';
import { Lazy } from './lazy.tsx';
import { LINE_STATES } from './line.tsx';

const ROWS_OF_HEADER = 3;

export const STATES_IN_ORDER: LineState[] = ['pinned', 'run', 'not_run'];

export const countOf = (marks: LineMark[], state: LineState): number => marks.filter((mark) => mark.state === state).length;

export const Counts = ({ added, removed }: { added: number; removed: number }): JSX.Element => (
  <span class="counts">
    {added > 0 && <span class="good">+{added.toLocaleString('en')}</span>}{' '}
    {removed > 0 && <span class="bad">−{removed.toLocaleString('en')}</span>}
  </span>
);

export const Path = ({ path }: { path: string }): JSX.Element => (
  <>
    <span class="quiet">
      <Exactly text={path.slice(0, -baseName(path).length)} />
    </span>
    <strong>
      <Exactly text={baseName(path)} />
    </strong>
  </>
);

const startsFolded = ({ isGenerated, area, findings = [] }: ShownFile): boolean => isGenerated && !area && findings.length === 0;

interface FileProps {
  file: ShownFile;
  diff: Pick<TreeDiff, 'from' | 'to'>;
  isFolded: boolean;
}

function DiffFile({ file, diff, isFolded }: FileProps): JSX.Element {
  const { path, from, status, area, isGenerated, marks = [] } = file;
  const [isOpen, setOpen] = useState(!isFolded);
  return (
    <details class="file" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <code class="path">
          {from !== undefined && (
            <span class="quiet">
              <Exactly text={from} /> →{' '}
            </span>
          )}
          <Path path={path} />
        </code>
        <span class="tags">
          {area && <Badge word={area} tone={area === 'sensitive' ? 'ask' : 'warn'} />}
          {status !== 'modified' && <Badge word={status} tone={status === 'deleted' ? 'bad' : 'plain'} />}
          {isGenerated && <Badge word="generated" />}
          {STATES_IN_ORDER.filter((state) => countOf(marks, state) > 0).map((state) => (
            <span class={`tally ${state} ${LINE_STATES[state].tone}`}>
              {countOf(marks, state)} {LINE_STATES[state].word}
            </span>
          ))}
          <Counts {...file} />
        </span>
      </summary>
      {isOpen && <DiffBody file={file} from={diff.from} to={diff.to} />}
    </details>
  );
}

interface FilesProps {
  diff: Omit<TreeDiff, 'files'> & { files: ShownFile[] };
  /** Set for the page's main diff, whose files can be linked to. Only there is a generated file folded. */
  idOf?: (file: ShownFile) => string;
  /** No other diff stands above it, so even in a large change its start is drawn at once. */
  isFirst?: boolean;
}

/** About how many rows a file takes before anything is unfolded. */
function rowsIn({ hunks, added, removed }: ShownFile): number {
  const rows = hunks.reduce((sum, { lines }) => sum + lines.length, 0);
  return Math.min(rows, added + removed + 8 * hunks.length);
}

export const isLargeDiff = ({ files }: FilesProps['diff']): boolean =>
  files.reduce((sum, file) => sum + ROWS_OF_HEADER + (startsFolded(file) ? 0 : rowsIn(file)), 0) > MOST_ROWS_DRAWN;

export function DiffFiles({ diff, idOf, isFirst = false }: FilesProps): JSX.Element {
  const { isLarge } = useContext(DiffSurroundings);
  return (
    <div class="files">
      {diff.isGone && <p class="notice warn">{DIFF_IS_GONE}</p>}
      {diff.files.map((file, index) => {
        const isFolded = idOf !== undefined && startsFolded(file);
        const rows = ROWS_OF_HEADER + (isFolded ? 0 : rowsIn(file));
        return (
          <Lazy key={file.path} id={idOf?.(file)} rows={rows} isEager={!isLarge || (isFirst && index === 0)}>
            {() => <DiffFile file={file} diff={diff} isFolded={isFolded} />}
          </Lazy>
        );
      })}
      {diff.unlisted > 0 && (
        <p class="notice warn">This list is cut for its size: {counted(diff.unlisted, 'more file')} changed.</p>
      )}
    </div>
  );
}
