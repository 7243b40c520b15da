import { counted } from '@oguard/util';
import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { VerdictView } from '../../snapshot.ts';
import { DiffSurroundings } from '../diff/body.tsx';
import { Lazy } from '../diff/lazy.tsx';
import { Radius } from '../graph/radius.tsx';
import { Codes, Facts, Section } from '../parts.tsx';

export function Impact({ verdict }: { verdict: VerdictView }): JSX.Element {
  const { isLarge } = useContext(DiffSurroundings);
  const { projects, projectCount, impact } = verdict;
  const { public_boundaries: boundaries, symbols, risk, confidence } = impact;
  return (
    <Section
      id="impact"
      title="Impact"
      note={`${projects.length} of ${counted(projectCount, 'project')} · risk ${risk} · confidence ${confidence}`}
    >
      <Lazy rows={14} isEager={!isLarge}>
        {() => <Radius verdict={verdict} />}
      </Lazy>
      <Facts
        rows={[
          ['Changed symbols', symbols.length > 0 && <Codes words={symbols} />],
          ['Public boundaries', boundaries.length > 0 && <Codes words={boundaries} />],
        ]}
      />
    </Section>
  );
}
