// The centre of the page: the diff, with how much of it the tests hold.
import type { TreeDiff } from '@oguard/model';
import { baseName, counted } from '@oguard/util';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { ChangeView, FileView, VerdictView } from '../../snapshot.ts';
import { countOf, Counts, DiffFiles, STATES_IN_ORDER } from '../diff/file.tsx';
import { LINE_STATES } from '../diff/line.tsx';
import { fileId } from '../diff/links.ts';
import { Empty, Exactly, Fold, Section, Some, Words } from '../parts.tsx';

/** With fewer files, a list of them only takes room from the code. */
const FILES_FOR_A_LIST = 4;
const LEGEND = { pinned: 'a test notices if it breaks', run: 'but no test is known to notice', not_run: 'no test gets there' };

export const totalsOf = ({ files }: TreeDiff): { added: number; removed: number } => ({
  added: files.reduce((sum, { added }) => sum + added, 0),
  removed: files.reduce((sum, { removed }) => sum + removed, 0),
});

function whyNoMarks(verdict: VerdictView | null): string {
  if (verdict?.changed_lines)
    return verdict.changed_lines.unmeasured
      ? 'The changed lines could not be measured. Each file says why.'
      : 'No added line holds code that a test could run.';
  if (verdict?.mode === 'final')
    return 'No line is marked. Lines are measured once the tests pass, unless the budget for line proof is 0.';
  return 'No line is marked yet. `oguard check --mode final` finds which lines the tests run, and which they pin.';
}

function Meter({ change, verdict }: { change: ChangeView; verdict: VerdictView | null }): JSX.Element {
  const marks = change.files.flatMap((file) => file.marks);
  if (marks.length === 0)
    return (
      <p class="quiet unmarked">
        <Words text={whyNoMarks(verdict)} />
      </p>
    );
  const unmeasured = verdict?.changed_lines?.unmeasured;
  return (
    <div class="meter">
      <div class="parts" aria-hidden="true">
        {STATES_IN_ORDER.filter((state) => countOf(marks, state) > 0).map((state) => (
          <span class={LINE_STATES[state].tone} style={{ flexGrow: countOf(marks, state) }} />
        ))}
      </div>
      <p>
        {STATES_IN_ORDER.map((state) => (
          <span>
            <span class={`tally ${state} ${countOf(marks, state) > 0 ? LINE_STATES[state].tone : 'plain'}`}>
              {countOf(marks, state)} {LINE_STATES[state].word}
            </span>{' '}
            <span class="quiet">{LEGEND[state]}</span>
          </span>
        ))}
        {unmeasured && <span class="quiet">{unmeasured} not measured</span>}
        {totalsOf(change).removed > 0 && <span class="quiet">Removed lines get no mark.</span>}
        {!verdict?.changed_lines && (
          <span class="quiet">As the last final check found, for files that are as they were then.</span>
        )}
      </p>
    </div>
  );
}

/** The one thing to know of a file before opening it. */
function flagOf({
  area,
  findings,
  marks,
  status,
  isGenerated,
  added,
  removed,
}: FileView): { word: string; tone: string } | undefined {
  if (area) return { word: area, tone: area === 'sensitive' ? 'ask' : 'warn' };
  const state = STATES_IN_ORDER.findLast((each) => countOf(marks, each) > 0);
  if (findings.length > 0 && state !== 'not_run') return { word: counted(findings.length, 'finding'), tone: 'warn' };
  if (state) return { word: `${countOf(marks, state)} ${LINE_STATES[state].word}`, tone: LINE_STATES[state].tone };
  if (isGenerated) return { word: 'generated', tone: 'plain' };
  if (status !== 'modified') return { word: status, tone: 'plain' };
  return added + removed === 0 ? { word: 'no lines to show', tone: 'plain' } : undefined;
}

function Entry({ file }: { file: FileView }): JSX.Element {
  const flag = flagOf(file);
  const name = baseName(file.path);
  return (
    <li>
      <a href={`#${fileId(file)}`}>
        <strong>
          <Exactly text={name} />
        </strong>
        <Counts {...file} />
        <span class="quiet folder">
          <Exactly text={file.path.slice(0, -name.length)} />
        </span>
        {flag && <span class={`flag ${flag.tone}`}>{flag.word}</span>}
      </a>
    </li>
  );
}

const holds = ({ path, from = '', hunks }: FileView, words: string): boolean =>
  `${path} ${from}`.toLowerCase().includes(words) ||
  hunks.some(({ lines }) => lines.some((line) => !line.startsWith(' ') && line.toLowerCase().includes(words)));

interface ChangeProps {
  change: ChangeView;
  verdict: VerdictView | null;
  edits: TreeDiff | null;
  isFirst: boolean;
}

export function Change({ change, verdict, edits, isFirst }: ChangeProps): JSX.Element {
  const [search, setSearch] = useState('');
  const found = useMemo(
    () => (search ? { ...change, files: change.files.filter((file) => holds(file, search.toLowerCase())) } : change),
    [change, search],
  );
  const { files, unlisted, isGone, isLoading } = change;
  const cut = isLoading ? 0 : files.filter(({ isCut }) => isCut).length + unlisted;
  const hasList = files.length >= FILES_FOR_A_LIST || search !== '';
  const note = files.length > 0 && (
    <>
      {counted(files.length + unlisted, 'file')} {unlisted === 0 && <Counts {...totalsOf(change)} />}
      {!verdict ? ' · as it stands, not checked' : edits ? ' · as it was checked' : ''}
    </>
  );
  return (
    <Section id="change" title="Change" note={note}>
      {edits && (
        <div class="notice warn edits">
          <Fold summary={`Edited since the check: ${counted(edits.files.length + edits.unlisted, 'file')}`}>
            {() => <DiffFiles diff={edits} />}
          </Fold>
        </div>
      )}
      {files.length === 0 && !isGone && <Empty text="Nothing differs from the baseline." />}
      {isLoading ? (
        <p class="quiet unmarked">Reading {counted(unlisted, 'more file')}…</p>
      ) : (
        files.length > 0 && <Meter change={change} verdict={verdict} />
      )}
      {cut > 0 && (
        <p class="notice warn">
          This change is too large to show whole, so it is cut: {cut} of its {counted(files.length + unlisted, 'file')}{' '}
          {cut === 1 ? 'is' : 'are'} not shown in full. What needs your eyes most comes first.
        </p>
      )}
      <div class={hasList ? 'review' : undefined}>
        {hasList && (
          <nav class="file-list" aria-label="Changed files">
            <input
              type="search"
              aria-label="Find a file or changed text"
              placeholder="Find a file or changed text"
              value={search}
              onInput={(event) => setSearch(event.currentTarget.value)}
            />
            {found.files.length === 0 && <Empty text="Nothing matches." />}
            <Some items={found.files} first={20} class="entries">
              {(file) => <Entry key={file.path} file={file} />}
            </Some>
          </nav>
        )}
        <DiffFiles diff={isLoading ? { ...found, unlisted: 0 } : found} idOf={fileId} isFirst={isFirst} />
      </div>
    </Section>
  );
}
