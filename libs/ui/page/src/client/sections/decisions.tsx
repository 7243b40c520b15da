import type { DecisionCover, TreeDiff } from '@oguard/model';
import { counted, coverParts } from '@oguard/util';
import type { JSX } from 'preact';
import type { ChangeView, DecisionView, OfferView, PageAction, Snapshot } from '../../snapshot.ts';
import type { Connection } from '../connection.ts';
import { DiffFiles } from '../diff/file.tsx';
import { Badge, Command, Fold, Section, Some, When, Words } from '../parts.tsx';

type Act = Connection['act'];

/** The second click of a double click may land on whatever has taken the button's place. */
const onOneClick =
  (act: NonNullable<Act>, action: PageAction) =>
  ({ detail }: MouseEvent): void => {
    if (detail <= 1) act(action);
  };

/** For the very trees that were checked, the page's main diff has the marks, and more lines around them. */
function withMarks(diff: TreeDiff, change: ChangeView | null): TreeDiff {
  if (diff.to !== change?.to || diff.from !== change.from) return diff;
  const files = diff.files.map((file) => {
    const known = change.files.find(({ path, isCut }) => path === file.path && !isCut);
    return known ? { ...known, findings: [] } : file;
  });
  return { ...diff, files };
}

interface Beside {
  change: ChangeView | null;
  /** It is the first open question. */
  isFirst: boolean;
}

const Cover = ({ cover, change, isFirst }: { cover: DecisionCover } & Beside): JSX.Element => (
  <div class="cover">
    {cover.reach !== 'files' && (
      <Some items={cover.findings} first={5} class="plain-list">
        {({ file, line, message, evidence }) => (
          <li>
            {cover.reach === 'request' && (
              <p>
                {message} <span class="id">{`${file}:${line}`}</span>
              </p>
            )}
            {evidence !== message && <pre class="quiet">{evidence}</pre>}
          </li>
        )}
      </Some>
    )}
    {coverParts(cover).map(({ what, title, diffs }) => (
      <div key={what} class={`part ${what}`}>
        <p class={what === 'covered' ? 'quiet' : 'lead warn'}>
          {title}
          {what === 'sinceApproval' && (
            <>
              {' '}
              of <When at={cover.sinceApproval!.at} />
            </>
          )}
        </p>
        {diffs.map((diff) => (
          <DiffFiles diff={withMarks(diff, change)} isFirst={isFirst} />
        ))}
      </div>
    ))}
  </div>
);

/** The buttons stay after a decision, so that it can be reversed and the keyboard keeps its place. */
function Decision({ view, act, change, isFirst }: { view: DecisionView; act: Act } & Beside): JSX.Element {
  const { id, title, rule, decision, decidedAt, isCarried, cover } = view;
  return (
    <li class="question">
      <div class="decision">
        <div>
          <p id={`question-${id}`} class="lead">
            {title}
          </p>
          <p class="quiet">
            {decision && <Badge word={decision} />} {rule}
            {isCarried && ' · left by an unfinished session'}
            {decidedAt && (
              <>
                {' · '}
                <When at={decidedAt} />
              </>
            )}
            {decision && cover?.later && ' · the code has changed since, and this answer does not cover that'}
          </p>
        </div>
        {act ? (
          <div class="buttons" role="group" aria-labelledby={`question-${id}`}>
            <button
              type="button"
              class={decision ? '' : 'primary'}
              aria-pressed={decision === 'approved'}
              onClick={onOneClick(act, { action: 'approve', id })}
            >
              Approve
            </button>
            <button type="button" aria-pressed={decision === 'rejected'} onClick={onOneClick(act, { action: 'reject', id })}>
              Reject
            </button>
            <button type="button" aria-disabled={!decision} onClick={decision && onOneClick(act, { action: 'revoke', id })}>
              Take back
            </button>
          </div>
        ) : (
          <Command line={`oguard ${decision ? 'revoke' : 'approve'} ${id}`} />
        )}
      </div>
      {cover ? (
        <Fold summary="What it covers" open={!decision}>
          {() => <Cover cover={cover} change={change} isFirst={isFirst} />}
        </Fold>
      ) : (
        <p class="quiet">
          <Words text={`\`oguard approvals ${id}\` shows what it covers.`} />
        </p>
      )}
    </li>
  );
}

const OFFER_STATES = {
  open: 'The agent would get this with its next turn:',
  handed: 'Handed over. The agent gets this with its next turn:',
  received: 'The agent has had this:',
  nobody: 'No agent is at work here. Give yours this:',
};

const Offer = ({ view: { id, prompt, state }, act }: { view: OfferView; act: Act }): JSX.Element => (
  <li class="decision">
    <div>
      <p class="lead">Some changed code has no test.</p>
      <p class="quiet">
        {OFFER_STATES[state]} <q>{prompt}</q>
      </p>
    </div>
    {act && state !== 'nobody' && (
      <button
        type="button"
        aria-disabled={state === 'handed'}
        onClick={state === 'handed' ? undefined : onOneClick(act, { action: 'hand-over', id })}
      >
        {state === 'received' ? 'Ask again' : 'Write the tests for me'}
      </button>
    )}
  </li>
);

interface DecisionsProps {
  snapshot: Snapshot;
  act: Act;
  isFile: boolean;
}

export function Decisions({ snapshot: { decisions, offers, change }, act, isFile }: DecisionsProps): JSX.Element | null {
  if (decisions.length + offers.length === 0) return null;
  const readOnly = isFile
    ? 'A file cannot decide. Use a terminal, or `--approved ID` in CI.'
    : 'For buttons, run `oguard ui` at a terminal and open its link.';
  const open = decisions.filter(({ decision }) => !decision).length;
  const first = Math.max(6, decisions.slice(0, 20).findLastIndex(({ decision }) => !decision) + 1);
  return (
    <Section
      id="decisions"
      title="For you to decide"
      note={act ? open > 1 && counted(open, 'question') : <Words text={readOnly} />}
    >
      <Some items={[...decisions, ...offers]} first={first}>
        {(view) =>
          'prompt' in view ? (
            <Offer key={view.id} view={view} act={act} />
          ) : (
            <Decision
              key={view.id}
              view={view}
              act={act}
              change={change}
              isFirst={view === decisions.find(({ decision }) => !decision)}
            />
          )
        }
      </Some>
    </Section>
  );
}
