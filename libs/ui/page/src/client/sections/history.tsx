import { counted, duration, listed, unique } from '@oguard/util';
import type { JSX } from 'preact';
import type { Snapshot } from '../../snapshot.ts';
import { Badge, Empty, Section, Some, When } from '../parts.tsx';

export const History = ({ snapshot: { history, sessions } }: { snapshot: Snapshot }): JSX.Element => (
  <Section id="history" title="History">
    {history.length === 0 && <Empty text="Each verdict is added here, and `oguard stats` sums them up." />}
    <Some items={history} first={5}>
      {({ at, status, mode, complete, findings, checks, changedFiles, durationMs }) => (
        <li class="marked">
          <Badge word={status} />
          <p class="grow">
            {listed(unique(findings.map(({ rule_id }) => rule_id))) || 'No findings'}{' '}
            <span class="quiet">
              · {mode}
              {complete ? '' : ', incomplete'} · {counted(changedFiles, 'file')} · {checks.run} run, {checks.cached} cached ·{' '}
              {duration(durationMs)}
            </span>
          </p>
          <span class="quiet">
            <When at={at} />
          </span>
        </li>
      )}
    </Some>
    {sessions.length > 0 && <h3>Other sessions</h3>}
    <Some items={sessions} first={5}>
      {({ goal, kind, state, startedAt }) => (
        <li class="marked">
          <Badge word={state === 'open' ? 'suspended' : state} />
          <p class="grow">
            {goal} <span class="quiet">· {kind}</span>
          </p>
          <span class="quiet">
            <When at={startedAt} />
          </span>
        </li>
      )}
    </Some>
  </Section>
);
