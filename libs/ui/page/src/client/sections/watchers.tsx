import { counted, duration } from '@oguard/util';
import type { JSX } from 'preact';
import type { Snapshot } from '../../snapshot.ts';
import { FoldedSection, Words } from '../parts.tsx';

export const Watchers = ({ bills }: Pick<Snapshot, 'bills'>): JSX.Element => (
  <FoldedSection
    id="watchers"
    title="The watchers' bill"
    note={`${counted(
      Object.values(bills).reduce((sum, bill) => sum + bill.runs_today, 0),
      'background run',
    )} today`}
  >
    {() =>
      Object.entries(bills).map(([id, { enabled, runs_today, time_ms, reminders, swallowed }]) => (
        <>
          <h3>{id}</h3>
          <dl class="figures">
            {Object.entries({
              'Background runs': runs_today,
              'Time spent': duration(time_ms),
              'Reminders given': reminders,
              'Reminders swallowed': swallowed,
            }).map(([label, value]) => (
              <div class="plain">
                <dt>{label}</dt>
                <dd>{value}</dd>
              </div>
            ))}
          </dl>
          <p class="quiet">
            <Words
              text={
                enabled
                  ? `It calls no model, so time is all that it costs. To turn it off, put \`watchers: { ${id}: "off" }\` in the policy.`
                  : 'It is off.'
              }
            />
          </p>
        </>
      ))
    }
  </FoldedSection>
);
