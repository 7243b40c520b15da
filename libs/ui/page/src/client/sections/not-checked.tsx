// What the verdict does not vouch for. It is never folded, since a pass means little without it.
import { leftOut } from '@oguard/util';
import type { JSX } from 'preact';
import type { VerdictView } from '../../snapshot.ts';
import { Badge, Section, Some, Words } from '../parts.tsx';

type Gap = [kind: string, name: string, why: string];

export const gapsIn = (verdict: VerdictView): Gap[] => [
  ...leftOut(verdict).map(({ id, reason }): Gap => ['left out', id, reason]),
  ...verdict.deferred_to_ci.map((id): Gap => ['left to CI', id, '']),
  ...verdict.unverified_constraints.map((text): Gap => ['constraint', '', text]),
  ...verdict.impact.uncertainty.map((text): Gap => ['doubt', '', text]),
];

export const NotChecked = ({ verdict }: { verdict: VerdictView }): JSX.Element => (
  <Section id="not-checked" title="Not checked" note="what was left out, and what the guard is unsure of">
    <Some items={gapsIn(verdict)} first={50}>
      {([kind, name, why]) => (
        <li class="marked">
          <Badge word={kind} tone="warn" />
          <p class="grow">
            {name && <code class="chip">{name}</code>}
            <Words text={why} />
          </p>
        </li>
      )}
    </Some>
  </Section>
);
