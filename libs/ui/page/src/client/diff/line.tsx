// One line of a diff, with its mark and what that opens.
import type { LineState } from '@oguard/model';
import { shellQuote } from '@oguard/util';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { DiffRow } from '../../rows.ts';
import type { LineMark, TriedBreak } from '../../snapshot.ts';
import { Command, Exactly, Facts, Some, type Tone } from '../parts.tsx';
import type { PaintedPiece } from './paint.ts';

export const LINE_STATES: Record<LineState, { word: string; tone: Tone; meaning: string }> = {
  pinned: { word: 'pinned', tone: 'good', meaning: 'A test failed when this line was broken on purpose.' },
  run: { word: 'run', tone: 'warn', meaning: 'A test runs this line, but none is known to notice when it breaks.' },
  not_run: { word: 'not run', tone: 'bad', meaning: 'No test runs this line.' },
};

const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', ' ': 'kept' };

function Edit({ edit }: Pick<TriedBreak, 'edit'>): JSX.Element {
  if (!edit) return <>Breaking it</>;
  const [original, replacement] = edit.map((text) => (
    <code>
      <Exactly text={text} />
    </code>
  ));
  return edit[1] === ';' ? (
    <>Removing {original}</>
  ) : (
    <>
      Changing {original} to {replacement}
    </>
  );
}

function Proof({ mark: { line, state, detail }, tests, path }: { mark: LineMark; tests: string[]; path: string }): JSX.Element {
  const tried = detail?.breaks.map(({ edit, outcome, by }) => (
    <p>
      <Edit edit={edit} />:{' '}
      {by !== undefined ? (
        <>noticed by {tests[by]}</>
      ) : (
        <strong>{outcome === 'unnoticed' ? 'no test noticed' : 'no evidence either way'}</strong>
      )}
    </p>
  ));
  const untried = detail && state === 'run' && 'Nothing: it only logs, a part of it never ran, or time was up.';
  const runners = detail && detail.tests.length > 0 && (
    <Some items={detail.tests} first={4} class="plain-list">
      {(test) => <li>{tests[test]}</li>}
    </Some>
  );
  return (
    <div class={`note proof ${LINE_STATES[state].tone}`}>
      <p class="lead">{LINE_STATES[state].meaning}</p>
      <Facts
        rows={[
          ['Tried', tried?.length ? tried : untried],
          ['Run by', runners],
          ['Its tests', !detail && <Command line={`oguard explain ${shellQuote(`${path}:${line}`)}`} />],
        ]}
      />
    </div>
  );
}

interface LineProps {
  row: DiffRow;
  pieces: PaintedPiece[];
  mark: LineMark | undefined;
  tests: string[];
  path: string;
  /** A finding points at it. */
  tone: Tone | undefined;
}

export function DiffLine({ row: { sign, old, now }, pieces, mark, tests, path, tone }: LineProps): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const state = mark && LINE_STATES[mark.state];
  return (
    <>
      <div class={`row ${KINDS[sign]}${tone ? ` pointed ${tone}` : ''}`}>
        <span class="number old" data-number={sign === '+' ? '' : old} />
        <span class="number now" data-number={sign === '-' ? '' : now} />
        {state ? (
          <button
            type="button"
            class={`mark ${mark.state} ${state.tone}`}
            aria-label={`Line ${now}: ${state.word}`}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            <span>{state.word}</span>
          </button>
        ) : (
          <span />
        )}
        <code data-sign={sign === '-' ? '−' : sign}>
          {pieces.map(({ text, colour, isChanged }) =>
            colour || isChanged ? (
              <span class={`${colour ? `is-${colour}` : ''}${isChanged ? ' differs' : ''}`}>
                <Exactly text={text} />
              </span>
            ) : (
              <Exactly text={text} />
            ),
          )}
        </code>
      </div>
      {isOpen && mark && <Proof mark={mark} tests={tests} path={path} />}
    </>
  );
}
