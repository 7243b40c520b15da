import { counted, duration, unique } from '@oguard/util';
import type { ComponentChildren, JSX } from 'preact';
import type { HistoryRow, Snapshot } from '../../snapshot.ts';
import { Badge, Section, Some, When } from '../parts.tsx';

/** This page's address with an earlier verdict, or with the latest. */
export function addressWith(key: string | undefined): string {
  const params = new URLSearchParams(location.search);
  if (key === undefined) params.delete('verdict');
  else params.set('verdict', key);
  return `?${params}`;
}

const Opening = ({ row, children }: { row: HistoryRow | undefined; children: ComponentChildren }): JSX.Element =>
  row?.opens ? <a href={addressWith(row.key)}>{children}</a> : <span>{children}</span>;

function whatFailed({ findings, messages = [] }: HistoryRow): string[] {
  // An earlier release kept only the rules.
  if (messages.length === 0) return unique(findings.map(({ rule_id }) => rule_id));
  const rest = findings.length - messages.length;
  return rest > 0 ? messages.with(-1, `${messages.at(-1)!.replace(/\.$/, '')} (and ${counted(rest, 'more finding')})`) : messages;
}

function Past({ row, isShown }: { row: HistoryRow; isShown: boolean }): JSX.Element {
  const { at, goal, status, mode, complete, checks, changedFiles, durationMs, times, opens } = row;
  const facts = [
    complete ? mode : `${mode}, incomplete`,
    counted(changedFiles, 'file'),
    `${checks.run} run, ${checks.cached} cached`,
    duration(durationMs),
    ...(times > 1 ? [`${times} times in a row`] : []),
    ...(isShown ? ['shown above'] : opens ? [] : ['only this summary is here']),
  ];
  return (
    <li class="marked">
      <Badge word={status} />
      <div class="grow">
        <p>
          <Opening row={row}>{goal ?? 'A change with no objective'}</Opening>
        </p>
        {whatFailed(row).map((text) => (
          <p>{text}</p>
        ))}
        <p class="quiet">{facts.join(' · ')}</p>
      </div>
      <span class="quiet">
        <When at={at} />
      </span>
    </li>
  );
}

export const History = ({
  snapshot: { history, sessions },
  shown,
}: {
  snapshot: Snapshot;
  shown: string | null;
}): JSX.Element => (
  <Section id="history" title="History">
    <Some items={history} first={5}>
      {(row) => <Past row={row} isShown={row.key === shown} />}
    </Some>
    {sessions.length > 0 && <h3>Other sessions</h3>}
    <Some items={sessions} first={5}>
      {({ id, goal, kind, state, startedAt }) => (
        <li class="marked">
          <Badge word={state === 'open' ? 'suspended' : state} />
          <p class="grow">
            <Opening row={history.find(({ session }) => session === id)}>{goal}</Opening> <span class="quiet">· {kind}</span>
          </p>
          <span class="quiet">
            <When at={startedAt} />
          </span>
        </li>
      )}
    </Some>
  </Section>
);
