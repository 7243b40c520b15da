import { counted, groupBy } from '@oguard/util';
import type { JSX } from 'preact';
import type { ConversationView } from '../../snapshot.ts';
import { Badge, Empty, Facts, Fold, FoldedSection, Section, Some, When, Words } from '../parts.tsx';

function Conversation({ view, open }: { view: ConversationView; open: boolean }): JSX.Element {
  const { name, model, effort, id, lastSeen, receipt, obligations, diagnostics } = view;
  const summary = (
    <>
      <span class="grow">
        <strong>{name}</strong> · model {model} · effort {effort}
        <span class="quiet below">
          {counted(obligations.length, 'promise')} · last seen <When at={lastSeen} />
        </span>
      </span>
      <Badge word={receipt.status} />
    </>
  );
  const sentences = (texts: string[]): JSX.Element[] | false =>
    texts.length > 0 &&
    texts.map((text) => (
      <p>
        <Words text={text} />
      </p>
    ));
  return (
    <li>
      <Fold summary={summary} open={open}>
        {() => (
          <>
            <Some items={obligations} first={8}>
              {({ claim, state, source, reason }) => (
                <li class="marked">
                  <Badge word={state} {...(state === 'open' && { tone: 'warn' })} />
                  <p>
                    {claim}
                    <span class="quiet">
                      {source === 'heuristic' && ' (guessed from prose, so it never blocks)'}
                      {reason && ` (${reason})`}
                    </span>
                  </p>
                </li>
              )}
            </Some>
            <Facts
              rows={[
                [
                  'Receipt',
                  `${receipt.status}, with ${receipt.coverage} coverage, in ${receipt.mode} mode${receipt.deferred > 0 ? `, ${receipt.deferred} deferred` : ''}`,
                ],
                [
                  'Not kept',
                  sentences(receipt.blockers.map(({ claim, reason, next_action }) => `${claim}: ${reason} ${next_action}`)),
                ],
                ['Limits', sentences(receipt.limitations)],
                [
                  'Diagnostics',
                  sentences(
                    diagnostics.map(
                      ({ message, count, active }) => `${message} (${counted(count, 'time')}${active ? '' : ', resolved'})`,
                    ),
                  ),
                ],
                [
                  'Ids',
                  <span class="id">
                    conversation {id} · receipt {receipt.digest}
                  </span>,
                ],
              ]}
            />
          </>
        )}
      </Fold>
    </li>
  );
}

export const NoAgents = (): JSX.Element => (
  <FoldedSection id="agents" title="Agents" note="none has been seen here">
    {() => (
      <Empty
        text="With the hooks installed, each conversation shows with the checks that it promised."
        command="oguard install"
      />
    )}
  </FoldedSection>
);

export const Agents = ({ conversations }: { conversations: ConversationView[] }): JSX.Element => (
  <Section id="agents" title="Agents and their promises">
    {Array.from(
      groupBy(conversations, ({ host }) => host),
      ([host, views]) => (
        <div key={host}>
          <h3>{views[0]?.hostLabel ?? 'Not yet claimed by a conversation'}</h3>
          <Some items={views} first={4}>
            {(view) => <Conversation key={view.id} view={view} open={view === conversations[0] && view.obligations.length > 0} />}
          </Some>
        </div>
      ),
    )}
  </Section>
);
