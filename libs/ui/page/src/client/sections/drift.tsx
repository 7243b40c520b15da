import { DRIFT_SIGNALS } from '@oguard/model';
import { counted } from '@oguard/util';
import type { JSX } from 'preact';
import type { VerdictView } from '../../snapshot.ts';
import { Fold, FoldedSection, Section } from '../parts.tsx';

type Signal = readonly [label: string, value: number | string];

const signalsOf = ({ drift }: VerdictView): Signal[] => DRIFT_SIGNALS.map(([name, label]) => [label, drift[name]]);
const isRaised = ([, value]: Signal): boolean => value !== 0 && value !== 'low';

/** The risk alone does not count, since the impact gives it too. */
export const hasDrifted = (verdict: VerdictView): boolean =>
  signalsOf(verdict).some(([, value]) => typeof value === 'number' && value > 0);

const Signals = ({ signals }: { signals: Signal[] }): JSX.Element => (
  <dl class="figures">
    {signals.map((signal) => (
      <div class={isRaised(signal) ? 'warn raised' : 'plain'}>
        <dt>{signal[0]}</dt>
        <dd>{signal[1]}</dd>
      </div>
    ))}
  </dl>
);

export function Drift({ verdict }: { verdict: VerdictView }): JSX.Element {
  const calm = signalsOf(verdict).filter((signal) => !isRaised(signal));
  if (!hasDrifted(verdict))
    return (
      <FoldedSection id="drift" title="Drift" note="none">
        {() => <Signals signals={signalsOf(verdict)} />}
      </FoldedSection>
    );
  return (
    <Section id="drift" title="Drift">
      <Signals signals={signalsOf(verdict).filter(isRaised)} />
      {calm.length > 0 && (
        <Fold summary={`${counted(calm.length, 'signal')} not raised`}>{() => <Signals signals={calm} />}</Fold>
      )}
    </Section>
  );
}
