import { counted, listed } from '@oguard/util';
import type { JSX } from 'preact';
import type { VerdictView } from '../../snapshot.ts';
import { Radius } from '../graph/radius.tsx';
import { Badge, codes, Empty, Facts, Section, Some } from '../parts.tsx';

export function Impact({ verdict }: { verdict: VerdictView | null }): JSX.Element {
  if (!verdict?.changes.length)
    return (
      <Section id="impact" title="Impact">
        <Empty
          text={
            verdict
              ? 'Nothing differs from the baseline.'
              : 'After a check, a graph shows which projects the change reaches, and by which way.'
          }
        />
      </Section>
    );
  const { projects, projectCount, changes, impact } = verdict;
  const boundaries = impact.public_boundaries;
  return (
    <Section
      id="impact"
      title="Impact"
      note={`${projects.length} of ${counted(projectCount, 'project')} · risk ${impact.risk} · confidence ${impact.confidence}`}
    >
      {projects.length > 0 ? <Radius verdict={verdict} /> : <Empty text="No project's code is affected." />}
      <h3>Changed files</h3>
      <Some items={changes} first={8}>
        {({ path, from, status, symbols }) => (
          <li class="marked">
            <Badge word={status} />
            <p>
              <code>{from ? `${from} → ${path}` : path}</code>{' '}
              <span class="quiet">{symbols.length > 0 && `· ${listed(symbols, 5)}`}</span>
            </p>
          </li>
        )}
      </Some>
      <Facts rows={[['Public boundaries', boundaries.length > 20 ? listed(boundaries, 20) : codes(boundaries)]]} />
    </Section>
  );
}
