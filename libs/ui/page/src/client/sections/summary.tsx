// The ten-second answer: where the work stands, what was asked, touched and proven, and what waits for a person.
import { counted, listed } from '@oguard/util';
import type { JSX } from 'preact';
import type { Snapshot } from '../../snapshot.ts';
import { When, Words, type Tone } from '../parts.tsx';
import type { Headline } from './headline.ts';
import { gapsIn } from './not-checked.tsx';

const Tile = ({
  to,
  label,
  value,
  note,
  tone,
}: Record<'to' | 'label' | 'value' | 'note', string> & { tone?: Tone | undefined }): JSX.Element => (
  <a class={`tile ${tone ?? 'plain'}`} href={`#${to}`}>
    <span class="label">{label}</span>
    <strong>{value}</strong>
    <span class="quiet">{note}</span>
  </a>
);

export function Summary({ snapshot, headline: { word, tone, detail } }: { snapshot: Snapshot; headline: Headline }): JSX.Element {
  const { objective, verdict, change, decisions, offers, conversations, busy } = snapshot;
  const unkept = conversations[0]?.receipt.blockers.length ?? 0;
  const isOffered = offers.some(({ state }) => state === 'open' || state === 'nobody');
  const isFinal = verdict?.mode === 'final' && !verdict.outdated;
  const unchecked = verdict ? gapsIn(verdict).length : 0;
  const lines = verdict?.changed_lines;
  const held =
    lines && lines.total > 0 && !verdict.outdated
      ? `${lines.pinned} of ${counted(lines.total, 'changed line')} pinned`
      : undefined;
  const files = change && !change.isGone ? change.files.length + change.unlisted : verdict?.fileCount;
  const owed = objective?.proofs.filter(({ state }) => state !== 'not_applicable') ?? [];
  const open = owed.filter(({ state }) => state !== 'proven');
  const waiting = decisions.filter(({ decision }) => !decision);
  return (
    <>
      <div class={`verdict ${tone}`} role="status">
        <h1>{word}</h1>
        <p>
          <Words text={detail} />
        </p>
        {(verdict || busy || unkept > 0) && (
          <p class="quiet">
            {verdict && (
              <>
                {verdict.mode === 'fast' ? 'Fast' : 'Final'} check of {verdict.other ?? 'the working tree'} against{' '}
                <code>{verdict.baseline.slice(0, 10)}</code>, <When at={verdict.at} />.{' '}
              </>
            )}
            {verdict && verdict.approved.length > 0 && `A person let ${counted(verdict.approved.length, 'finding')} through. `}
            {unchecked > 0 && (
              <>
                <a href="#not-checked">
                  {counted(unchecked, 'thing')} {unchecked === 1 ? 'was' : 'were'} not checked
                </a>
                .{' '}
              </>
            )}
            {unkept > 0 && (
              <>
                <a href="#agents">The agent has not kept {counted(unkept, 'promise')}</a>.{' '}
              </>
            )}
            {busy && 'Checks are running now.'}
          </p>
        )}
      </div>
      <div class="tiles">
        <Tile
          to="objective"
          label="Asked"
          value={objective?.goal ?? 'No objective'}
          note={objective?.kind ?? 'None has been declared'}
        />
        <Tile
          to="change"
          label="Touched"
          value={files === undefined ? 'Not known yet' : counted(files, 'file')}
          note={
            verdict?.projects.length
              ? `Affects ${listed(
                  verdict.projects.map(({ name }) => name),
                  2,
                )}`
              : verdict
                ? change
                  ? 'No project is affected'
                  : ''
                : 'A check tells what that affects'
          }
        />
        <Tile
          to={owed.length === 0 && held ? 'change' : 'objective'}
          label="Proven"
          value={
            owed.length > 0
              ? `${owed.length - open.length} of ${owed.length}${owed.length === 1 ? ' claim' : ' claims'}`
              : (held ?? 'No criteria')
          }
          note={
            open[0]
              ? `Still owed: ${open[0].statement}`
              : held && owed.length > 0
                ? held
                : !objective
                  ? 'Criteria come with an objective'
                  : isFinal
                    ? 'Nothing is still owed'
                    : 'The final check may ask for more'
          }
          tone={
            open.some(({ state }) => state === 'violated')
              ? 'bad'
              : open.length > 0
                ? 'warn'
                : owed.length > 0
                  ? 'good'
                  : undefined
          }
        />
        <Tile
          to={decisions.length + offers.length > 0 ? 'decisions' : 'change'}
          label="To decide"
          value={waiting.length > 0 ? counted(waiting.length, 'question') : isOffered ? 'A suggestion' : 'Nothing'}
          note={waiting[0]?.title ?? (isOffered ? 'Have the agent write tests' : 'Nothing waits for you')}
          tone={waiting.length > 0 ? 'ask' : undefined}
        />
      </div>
    </>
  );
}
