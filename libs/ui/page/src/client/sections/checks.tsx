import { duration } from '@oguard/util';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { VerdictView } from '../../snapshot.ts';
import { Badge, Codes, Empty, Facts, Fold, Section, Some, toneOf, Words } from '../parts.tsx';
import { batched, GROUPS, rowsOf, rowsWith, type Row } from './check-rows.ts';

const Members = ({ members, reason, unnamed }: { members: Row[]; reason: string; unnamed: number }): JSX.Element => (
  <>
    <Some items={members} first={10} class="plain-list">
      {(member) => (
        <li>
          <code>{member.name}</code> {member.reason !== reason && <span class="quiet">{member.reason}</span>}
        </li>
      )}
    </Some>
    {unnamed > 0 && (
      <p class="quiet">
        <Words text={`The names of ${unnamed} more were not kept. \`oguard plan\` lists them.`} />
      </p>
    )}
  </>
);

function CheckRow({ row, from, to }: { row: Row; from: number; to: number }): JSX.Element {
  const { name, check, reason, projects, members, count } = row;
  const [start, end] = check?.span ?? [];
  const percent = (ms: number): string => `${(100 * ms) / (to - from)}%`;
  const word = !check ? 'skipped' : check.cached && check.status === 'passed' ? 'cached' : check.status;
  const summary = (
    <>
      <Badge word={word} />
      <span class="name">{name}</span>
      <span class="track">
        {start !== undefined && end !== undefined ? (
          <span class={`bar ${toneOf(word)}`} style={{ left: percent(start - from), width: percent(end - start) }} />
        ) : (
          <span class="quiet">
            {!check
              ? reason
              : check.cached
                ? (check.reused ?? 'an earlier run still holds')
                : check.status === 'pending'
                  ? 'it had not finished'
                  : 'it gave no result'}
          </span>
        )}
      </span>
      <span class="took quiet">{start !== undefined && end !== undefined && duration(end - start)}</span>
    </>
  );
  return (
    <li>
      <Fold summary={summary}>
        {() => (
          <Facts
            rows={[
              ['Why', reason],
              [projects.length > 1 ? 'Projects' : 'Project', <Codes words={projects} />],
              [
                check ? 'Checks' : 'Files',
                members && <Members members={members} reason={reason} unnamed={count - members.length} />,
              ],
              ['Command', check && <code>{check.command}</code>],
              ['Its own time', check?.durationMs !== undefined && duration(check.durationMs)],
              ['Log', check?.log && <code>{check.log}</code>],
            ]}
          />
        )}
      </Fold>
    </li>
  );
}

function Timeline({ verdict }: { verdict: VerdictView }): JSX.Element {
  const rows = useMemo(() => rowsOf(verdict), [verdict]);
  const [group, setGroup] = useState<Row['group']>();
  const [search, setSearch] = useState('');
  const shown = rowsWith(rows, search).filter((row) => (group ?? row.group) === row.group);
  const spans = verdict.checks.flatMap(({ span }) => span ?? []);
  // A run that an earlier check started began before this one did.
  const from = spans.reduce((a, b) => Math.min(a, b), 0);
  const to = spans.reduce((a, b) => Math.max(a, b), Math.max(1, verdict.duration_ms));
  return (
    <>
      <div class="filters">
        {GROUPS.map((name) => {
          const count = rows.reduce((sum, row) => sum + (row.group === name ? row.count : 0), 0);
          return (
            (count > 0 || group === name) && (
              <button type="button" aria-pressed={group === name} onClick={() => setGroup(group === name ? undefined : name)}>
                {name} <strong>{count}</strong>
              </button>
            )
          );
        })}
        <input
          type="search"
          aria-label="Find a check"
          placeholder="Find a check"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      </div>
      {spans.length > 0 && (
        <div class="axis quiet" aria-hidden="true">
          <span class="ticks">
            {[0, 0.25, 0.5, 0.75, 1].map((part) => (
              <span>{part === 0 ? '0' : duration(part * (to - from))}</span>
            ))}
          </span>
        </div>
      )}
      {shown.length === 0 && <Empty text="No check matches." />}
      <Some items={search ? shown : batched(shown)} first={15} class="rows timeline">
        {(row) => <CheckRow key={row.key} row={row} from={from} to={to} />}
      </Some>
      {spans.length > 0 && (
        <p class="quiet footnote">
          A bar is the process of a check's first run. Planning and builds come before it; second runs and the baseline's come
          after.
        </p>
      )}
    </>
  );
}

export const Checks = ({ verdict }: { verdict: VerdictView }): JSX.Element => (
  <Section
    id="checks"
    title="Checks"
    note={`${verdict.checks_run} run, ${verdict.checks_cached} cached, ${verdict.checks_skipped} skipped, in ${duration(verdict.duration_ms)}`}
  >
    <Timeline verdict={verdict} />
  </Section>
);
