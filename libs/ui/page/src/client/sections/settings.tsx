import { counted } from '@oguard/util';
import type { JSX } from 'preact';
import type { SettingsView } from '../../snapshot.ts';
import { Badge, Empty, Facts, Fold, FoldedSection, Some } from '../parts.tsx';

const Rules = ({ rules }: Pick<SettingsView, 'rules'>): JSX.Element => (
  <table>
    <thead>
      <tr>
        {['Rule', 'Fast', 'Final', 'Fires when'].map((name) => (
          <th scope="col">{name}</th>
        ))}
      </tr>
    </thead>
    <tbody>
      {rules.map(({ id, meaning, fast, final, source }) => (
        <tr>
          <th scope="row">{id}</th>
          {Object.entries({ Fast: fast, Final: final }).map(([mode, severity]) => (
            <td data-mode={mode}>
              <Badge word={severity} />
            </td>
          ))}
          <td>
            {meaning} {source && <span class="id">set by {source}</span>}
          </td>
        </tr>
      ))}
    </tbody>
  </table>
);

const InForce = ({ hooks, policy, rules }: SettingsView): JSX.Element => (
  <>
    <div class="wide-facts">
      <Facts rows={hooks} />
    </div>
    <h3>Policy</h3>
    {policy.length === 0 && <Empty text="No policy adds to the built-in rules. `oguard init` starts one." />}
    <Some items={policy} first={10}>
      {({ type, id, terms, source }) => (
        <li class="marked">
          <Badge word={type} tone="plain" />
          <p class="grow">
            {id} <span class="quiet">{terms}</span>
          </p>
          <span class="id">{source}</span>
        </li>
      )}
    </Some>
    <Fold summary={`Built-in rules (${rules.length})`}>{() => <Rules rules={rules} />}</Fold>
  </>
);

export const Settings = ({ settings }: { settings: SettingsView }): JSX.Element => (
  <FoldedSection
    id="settings"
    title="Settings in force"
    note={settings.policy.length > 0 ? `${counted(settings.policy.length, 'provision')} of the policy` : 'the built-in rules'}
  >
    {() => <InForce {...settings} />}
  </FoldedSection>
);
