import type { CodeFrame } from '@oguard/model';
import { counted } from '@oguard/util';
import type { JSX } from 'preact';
import type { ChangeView, FindingView, VerdictView } from '../../snapshot.ts';
import { fileId } from '../diff/links.ts';
import { coloured } from '../diff/syntax.ts';
import { Badge, Codes, Command, Exactly, Facts, Fold, Section, Some, toneOf, Words } from '../parts.tsx';

const OPEN_AT_FIRST = 3;

const Frame = ({ frame: { start, lines }, file, line }: { frame: CodeFrame; file: string; line: number }): JSX.Element => (
  <pre class="frame">
    {coloured(file, lines).map((pieces, index) => (
      <span class={start + index === line ? 'line marked-line' : 'line'} data-number={start + index}>
        {pieces.map(({ text, colour }) => (
          <span class={colour && `is-${colour}`}>
            <Exactly text={text} />
          </span>
        ))}
        {'\n'}
      </span>
    ))}
  </pre>
);

function Details({ finding }: { finding: FindingView }): JSX.Element {
  const { basis, message, evidence, reproduce, next_action, consumers = [] } = finding;
  return (
    <Facts
      rows={[
        ['Evidence', evidence !== message && <pre>{evidence}</pre>],
        ['Used by', consumers.length > 0 && <Codes words={consumers} />],
        ['Next', <Words text={next_action} />],
        ['Reproduce', <Command line={reproduce} />],
        ['Rule', `${finding.meaning}${basis === 'inference' ? ' This is an inference, so it can only warn.' : ''}`],
        ['Carried over from', finding.carried_from],
      ]}
    />
  );
}

/** In the diff. At a line that `threw`, it is the failure which that caused. */
export function FindingAtLine({ finding, threw }: { finding: FindingView; threw: boolean }): JSX.Element {
  const { severity, rejected, rule_id, message } = finding;
  const summary = (
    <>
      <Badge word={threw ? 'threw here' : rejected ? 'rejected' : severity} tone={toneOf(severity)} />
      <span class="grow">
        {message} <span class="id">{rule_id}</span>
      </span>
    </>
  );
  return (
    <div class={`note ${toneOf(severity)}`}>
      <Fold summary={summary}>{() => <Details finding={finding} />}</Fold>
    </div>
  );
}

function Finding({ finding, open, link }: { finding: FindingView; open: boolean; link: string | undefined }): JSX.Element {
  const { id, severity, rejected, rule_id, file, line, message, frame, thrown_at, thrownFrame } = finding;
  const summary = (
    <>
      <Badge word={rejected ? 'rejected' : severity} />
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
            {thrown_at && thrownFrame && (
              <div class="thrown">
                <p class="quiet">
                  Thrown at {thrown_at.file}:{thrown_at.line}
                </p>
                <Frame frame={thrownFrame} {...thrown_at} />
                {frame && <p class="quiet">The test</p>}
              </div>
            )}
            {frame && <Frame frame={frame} file={file} line={line} />}
            {link && <a href={`#${link}`}>Show it in the diff</a>}
            <Details finding={finding} />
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

/** The id of the file in which the diff shows each finding. */
export const findingLinks = (change: ChangeView | null): Map<string, string> =>
  new Map(change?.files.flatMap((file) => file.findings.filter(({ threw }) => !threw).map(({ id }) => [id, fileId(file)])));

export const hasFindings = ({ findingCount, approved, inherited }: VerdictView): boolean =>
  findingCount + approved.length + inherited.length > 0;

export function Findings({ verdict, change }: { verdict: VerdictView; change: ChangeView | null }): JSX.Element {
  const { findings, findingCount, approved, inherited, outdated } = verdict;
  const links = findingLinks(change);
  const cut = findingCount > findings.length ? `; the worst ${findings.length} are here` : '';
  const note =
    findingCount > 0 ? `${counted(findingCount, 'finding')}${cut}${outdated ? ', as of the last check' : ''}` : 'none stands';
  return (
    <Section id="findings" title="Findings" note={note}>
      <Some items={findings} first={10}>
        {(finding, index) => (
          <Finding
            key={finding.id}
            finding={finding}
            link={links.get(finding.id)}
            open={index < OPEN_AT_FIRST && !links.has(finding.id)}
          />
        )}
      </Some>
      <Aside title="Let through by a person" lines={approved.map(({ rule_id, file }) => `${rule_id} in ${file}`)} />
      <Aside
        title="Failures that the baseline has too"
        lines={inherited.map(({ file, line, message }) => `${file}:${line} ${message}`)}
      />
    </Section>
  );
}
