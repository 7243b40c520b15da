import { counted } from '@oguard/util';
import type { JSX } from 'preact';
import { Exactly } from '../parts.tsx';
import type { FoldedGap, LineRun } from './folding.ts';

const STEP = 20;

interface GapProps {
  gap: FoldedGap;
  /** The file's length. */
  length: number;
  /** A served page can ask for any line. A report has only those that it carries. */
  canAsk: boolean;
  unfold(this: void, run: LineRun): void;
}

/** Unchanged lines that are folded away. */
export function Gap({ gap: { run, held, heading }, length, canAsk, unfold }: GapProps): JSX.Element {
  const [first, last] = run;
  const count = last - first + 1;
  const hasAll = canAsk || held.length === count;
  const goesDown = count > STEP && first > 1 && (canAsk || held[0]?.now === first);
  const goesUp = count > STEP && last < length && (canAsk || held.at(-1)?.now === last);
  const button = (text: string, label: string, lines: LineRun): JSX.Element => (
    <button type="button" aria-label={`${text}: ${label}`} onClick={() => unfold(lines)}>
      {text}
    </button>
  );
  return (
    <div class="gap">
      {goesDown && button(`↓ ${STEP} more`, `from line ${first}`, [first, first + STEP - 1])}
      {goesUp && button(`↑ ${STEP} more`, `up to line ${last}`, [last - STEP + 1, last])}
      {hasAll || (held.length > 0 && !goesDown && !goesUp) ? (
        button(`Show ${counted(hasAll ? count : held.length, 'line')}`, `from line ${first}`, run)
      ) : (
        <span>{`${counted(count, 'unchanged line')}${held.length === 0 ? ', left out of this report' : ''}`}</span>
      )}
      {heading && (
        <code>
          <Exactly text={heading} />
        </code>
      )}
    </div>
  );
}
