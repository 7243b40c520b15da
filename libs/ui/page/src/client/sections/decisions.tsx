import type { JSX } from 'preact';
import type { DecisionView, OfferView, Snapshot } from '../../snapshot.ts';
import type { Connection } from '../connection.ts';
import { Badge, Command, Section, Some, Words } from '../parts.tsx';

type Act = Connection['act'];

/** The buttons stay after a decision, so that it can be reversed and the keyboard keeps its place. */
function Decision({ view: { id, title, rule, place, finding, decision }, act }: { view: DecisionView; act: Act }): JSX.Element {
  return (
    <li class="decision">
      <div>
        <p id={`question-${id}`}>{title}</p>
        <p class="quiet">
          {rule} {place && <a href={`#finding-${finding}`}>{place}</a>} {decision && <Badge word={decision} />}
        </p>
      </div>
      {act ? (
        <div class="buttons" role="group" aria-labelledby={`question-${id}`}>
          <button
            type="button"
            class={decision ? '' : 'primary'}
            aria-pressed={decision === 'approved'}
            onClick={() => act({ action: 'approve', id })}
          >
            Approve
          </button>
          <button type="button" aria-pressed={decision === 'rejected'} onClick={() => act({ action: 'reject', id })}>
            Reject
          </button>
          {decision && (
            <button type="button" onClick={() => act({ action: 'revoke', id })}>
              Take back
            </button>
          )}
        </div>
      ) : (
        decision !== 'rejected' && <Command line={`oguard ${decision ? 'revoke' : 'approve'} ${id}`} />
      )}
    </li>
  );
}

const OFFER_STATES = {
  open: 'The agent would get this with its next turn:',
  handed: 'Handed over. The agent gets this with its next turn:',
  nobody: 'No agent is at work here. Give yours this:',
};

const Offer = ({ view: { id, prompt, state }, act }: { view: OfferView; act: Act }): JSX.Element => (
  <li class="decision">
    <div>
      <p>Some changed code has no test.</p>
      <p class="quiet">
        {OFFER_STATES[state]} <q>{prompt}</q>
      </p>
    </div>
    {act && state !== 'nobody' && (
      <button
        type="button"
        aria-disabled={state === 'handed'}
        onClick={() => state === 'open' && act({ action: 'hand-over', id })}
      >
        Write the tests for me
      </button>
    )}
  </li>
);

export function Decisions({
  snapshot: { decisions, offers },
  act,
  isFile,
}: {
  snapshot: Snapshot;
  act: Act;
  isFile: boolean;
}): JSX.Element | null {
  if (decisions.length + offers.length === 0) return null;
  const readOnly = isFile
    ? 'A file cannot decide. Use a terminal, or `--approved ID` in CI.'
    : 'For buttons, run `oguard ui` at a terminal and open its link.';
  return (
    <Section id="decisions" title="For you to decide" note={!act && <Words text={readOnly} />}>
      <Some items={[...decisions, ...offers]} first={6}>
        {(view) =>
          'prompt' in view ? <Offer key={view.id} view={view} act={act} /> : <Decision key={view.id} view={view} act={act} />
        }
      </Some>
    </Section>
  );
}
