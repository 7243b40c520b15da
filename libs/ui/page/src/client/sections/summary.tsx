// The ten-second answer: where the work stands, what was asked, touched and proven, and what waits for a person.
import { counted, listed } from '@oguard/util';
import type { JSX } from 'preact';
import type { Snapshot } from '../../snapshot.ts';
import { When, Words, type Tone } from '../parts.tsx';

export function headlineOf({ verdict, error, objective }: Snapshot): { word: string; tone: Tone; detail: string } {
  if (error) return { word: 'No verdict', tone: 'bad', detail: `${error.message} ${error.next_action}` };
  if (!verdict) return { word: 'Not checked yet', tone: 'plain', detail: 'Run `oguard check` for a verdict on the change.' };
  const { status, next, complete, outdated, findings, mode, changes } = verdict;
  const blocks = findings.filter(({ severity }) => severity === 'block');
  const first = (blocks.find(({ needs_approval }) => !needs_approval) ?? findings[0])?.message ?? '';
  const more = verdict.findingCount > 1 ? ` (and ${counted(verdict.findingCount - 1, 'more finding')})` : '';
  if (outdated)
    return {
      word: 'Out of date',
      tone: 'plain',
      detail: `The last verdict was a ${status === 'warn' ? 'warning' : status}. ${outdated} The next \`oguard check\` renews it.`,
    };
  const warnings = findings.length - blocks.length;
  const rest = `What blocks it is for you to decide.${warnings > 0 ? ` It also has ${counted(warnings, 'warning')}.` : ''}${complete ? '' : ' Some checks have no result yet.'}`;
  if (next === 'ask_human') return { word: 'Waiting for you', tone: 'ask', detail: rest };
  if (status === 'block') return { word: 'Blocked', tone: 'bad', detail: first + more };
  if (!complete) return { word: 'Incomplete', tone: 'warn', detail: first + more };
  if (status === 'warn')
    return {
      word: mode === 'fast' ? 'Passing so far, with warnings' : 'Passed with warnings',
      tone: 'warn',
      detail: first + more,
    };
  if (changes.length === 0)
    return { word: 'Nothing changed', tone: 'plain', detail: 'The work does not differ from its baseline.' };
  if (mode === 'fast')
    return {
      word: 'Passing so far',
      tone: 'good',
      detail: 'The fast check found nothing. `oguard finish` asks for all the proof.',
    };
  return {
    word: 'Passed',
    tone: 'good',
    detail: objective ? 'The final check found nothing to mend, and no proof is owed.' : 'The final check found nothing to mend.',
  };
}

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

export function Summary({ snapshot }: { snapshot: Snapshot }): JSX.Element {
  const { objective, verdict, decisions, offers, conversations, busy } = snapshot;
  const unkept = conversations[0]?.receipt.blockers.length ?? 0;
  const isOffered = offers.some(({ state }) => state !== 'handed');
  const isFinal = verdict?.mode === 'final' && !verdict.outdated;
  const { word, tone, detail } = headlineOf(snapshot);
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
          to="impact"
          label="Touched"
          value={verdict ? counted(verdict.changes.length, 'file') : 'Not known yet'}
          note={
            verdict?.projects.length
              ? `Affects ${listed(
                  verdict.projects.map(({ name }) => name),
                  2,
                )}`
              : verdict
                ? 'No project is affected'
                : 'The first check will tell'
          }
        />
        <Tile
          to="objective"
          label="Proven"
          value={owed.length > 0 ? `${owed.length - open.length} of ${owed.length}` : 'No criteria'}
          note={
            open[0]
              ? `Still owed: ${open[0].statement}`
              : !objective
                ? 'They come with an objective'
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
          to={waiting.length > 0 || isOffered ? 'decisions' : 'findings'}
          label="To decide"
          value={waiting.length > 0 ? counted(waiting.length, 'question') : isOffered ? 'A suggestion' : 'Nothing'}
          note={waiting[0]?.title ?? (isOffered ? 'Have the agent write tests' : 'Nothing waits for you')}
          tone={waiting.length > 0 ? 'ask' : undefined}
        />
      </div>
    </>
  );
}
