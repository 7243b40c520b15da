import type { JSX } from 'preact';
import type { ObjectiveView } from '../../snapshot.ts';
import { Badge, Codes, Empty, Facts, Section, Some } from '../parts.tsx';

export function Objective({ objective }: { objective: ObjectiveView | null }): JSX.Element {
  if (!objective)
    return (
      <Section id="objective" title="Objective">
        <Empty
          text="No objective is declared, so a check can find what broke but not what is left to prove. You or the agent can declare one:"
          command='oguard start --kind bugfix --goal "TEXT" --acceptance "TEXT"'
        />
      </Section>
    );
  const { goal, kind, state, session, firstGoal, inferred, scope, constraints, proofs } = objective;
  const suggested = (field: string): string => (inferred.includes(field) ? ' (suggested)' : '');
  return (
    <Section
      id="objective"
      title="Objective"
      note={`${kind}${suggested('kind')} · ${state === 'file' ? 'from a contract file' : `session ${state}`}`}
    >
      <p class="goal">{goal}</p>
      {proofs.length === 0 && <Empty text="It has no criteria. `oguard amend --acceptance TEXT` adds one." />}
      <Some items={proofs} first={10}>
        {({ id, statement, state: criterionState, evidence, bindings }) => (
          <li class="marked">
            <Badge word={criterionState} />
            <div>
              <p>
                {statement} <span class="id">{id}</span>
              </p>
              <p class="quiet">{evidence}</p>
              {bindings.length > 0 && (
                <p class="quiet">
                  Bound to <Codes words={bindings} />
                </p>
              )}
            </div>
          </li>
        )}
      </Some>
      <Facts
        rows={[
          ['First asked', firstGoal],
          [`Scope${suggested('scope')}`, scope.expected.length > 0 && <Codes words={scope.expected} />],
          ['Sensitive', scope.sensitive.length > 0 && <Codes words={scope.sensitive} />],
          ['Not verified', constraints.length > 0 && constraints.map((text) => <p>{text}</p>)],
          ['Session', session && <span class="id">{session}</span>],
        ]}
      />
    </Section>
  );
}
