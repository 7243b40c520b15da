import { DRIFT_SIGNALS } from '@oguard/model';
import type { JSX } from 'preact';
import type { VerdictView } from '../../snapshot.ts';
import { Empty, Section } from '../parts.tsx';

export const Drift = ({ verdict }: { verdict: VerdictView | null }): JSX.Element => (
  <Section id="drift" title="Drift">
    {verdict ? (
      <dl class="figures">
        {DRIFT_SIGNALS.map(([name, label]) => {
          const value = verdict.drift[name];
          return (
            <div class={value === 0 || value === 'low' ? 'plain' : 'warn raised'}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          );
        })}
      </dl>
    ) : (
      <Empty text="After a check, six signals show how far the change has moved from what was asked." />
    )}
  </Section>
);
