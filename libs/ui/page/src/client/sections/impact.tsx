import { counted } from '@oguard/util';
import type { JSX } from 'preact';
import type { VerdictView } from '../../snapshot.ts';
import { Radius } from '../graph/radius.tsx';
import { Codes, Facts, Section } from '../parts.tsx';

export function Impact({ verdict }: { verdict: VerdictView }): JSX.Element {
  const { projects, projectCount, impact } = verdict;
  const { public_boundaries: boundaries, symbols, risk, confidence } = impact;
  return (
    <Section
      id="impact"
      title="Impact"
      note={`${projects.length} of ${counted(projectCount, 'project')} · risk ${risk} · confidence ${confidence}`}
    >
      <Radius verdict={verdict} />
      <Facts
        rows={[
          ['Changed symbols', symbols.length > 0 && <Codes words={symbols} />],
          ['Public boundaries', boundaries.length > 0 && <Codes words={boundaries} />],
        ]}
      />
    </Section>
  );
}
