import type { CodeFrame } from '@oguard/model';
import { counted, leftOut } from '@oguard/util';
import type { JSX } from 'preact';
import type { VerdictView } from '../../snapshot.ts';
import { Badge, codes, Command, Empty, Facts, Fold, Section, Some, toneOf, Words } from '../parts.tsx';

const OPEN_AT_FIRST = 3;

const Frame = ({ frame: { start, lines }, marked }: { frame: CodeFrame; marked: number }): JSX.Element => (
  <pre class="frame">
    {lines.map((text, index) => (
      <span class={start + index === marked ? 'line marked-line' : 'line'} data-number={start + index}>
        {text}
        {'\n'}
      </span>
    ))}
  </pre>
);

function Finding({ finding, open }: { finding: VerdictView['findings'][number]; open: boolean }): JSX.Element {
  const { id, severity, rule_id, basis, file, line, message, evidence, frame, reproduce, next_action, consumers = [] } = finding;
  const summary = (
    <>
      <Badge word={severity} />
      <span class="grow">
        {message}
        <span class="quiet below">
          {rule_id} · {file}:{line}
        </span>
      </span>
    </>
  );
  return (
    <li id={`finding-${id}`} class={toneOf(severity)}>
      <Fold summary={summary} open={open}>
        {() => (
          <>
            {frame && <Frame frame={frame} marked={line} />}
            <Facts
              rows={[
                ['Evidence', evidence !== message && <pre>{evidence}</pre>],
                ['Used by', codes(consumers)],
                ['Next', <Words text={next_action} />],
                ['Reproduce', <Command line={reproduce} />],
                ['Rule', `${finding.meaning}${basis === 'inference' ? ' This is an inference, so it can only warn.' : ''}`],
                ['Carried over from', finding.carried_from],
              ]}
            />
          </>
        )}
      </Fold>
    </li>
  );
}

const Aside = ({ title, lines }: { title: string; lines: string[] }): JSX.Element | null =>
  lines.length === 0 ? null : (
    <Fold summary={`${title} (${lines.length})`}>
      {() => (
        <Some items={lines} first={10}>
          {(text) => <li>{text}</li>}
        </Some>
      )}
    </Fold>
  );

export function Findings({ verdict }: { verdict: VerdictView | null }): JSX.Element {
  if (!verdict)
    return (
      <Section id="findings" title="Findings">
        <Empty text="What a change breaks or weakens is listed here, with its code." command="oguard check" />
      </Section>
    );
  const { findings, findingCount, approved, inherited, deferred_to_ci, impact, outdated } = verdict;
  const cut = findingCount > findings.length ? `; the worst ${findings.length} are here` : '';
  return (
    <Section
      id="findings"
      title="Findings"
      note={findingCount > 0 && `${counted(findingCount, 'finding')}${cut}${outdated ? ', as of the last check' : ''}`}
    >
      {findingCount === 0 && <Empty text="The last check found nothing." />}
      <Some items={findings} first={Math.max(10, findings.findLastIndex(({ needs_approval }) => needs_approval) + 1)}>
        {(finding, index) => (
          <Finding key={finding.id} finding={finding} open={index < OPEN_AT_FIRST || finding.needs_approval === true} />
        )}
      </Some>
      <Aside title="Let through by a person" lines={approved.map(({ rule_id, file }) => `${rule_id} in ${file}`)} />
      <Aside
        title="Failures that the baseline has too"
        lines={inherited.map(({ file, line, message }) => `${file}:${line} ${message}`)}
      />
      <Aside title="Doubts" lines={impact.uncertainty} />
      <Aside title="Not checked" lines={leftOut(verdict).map(({ id, reason }) => `${id}: ${reason}`)} />
      <Aside title="Left to CI" lines={deferred_to_ci} />
    </Section>
  );
}
