import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import type { JudgedChange, PageData, Snapshot } from '../snapshot.ts';
import { fetchWholeFile, useConnection } from './connection.ts';
import { DiffSurroundings } from './diff/body.tsx';
import { isLargeDiff } from './diff/file.tsx';
import { When, Words } from './parts.tsx';
import { Agents, NoAgents } from './sections/agents.tsx';
import { Change } from './sections/change.tsx';
import { Checks } from './sections/checks.tsx';
import { Decisions } from './sections/decisions.tsx';
import { Drift, hasDrifted } from './sections/drift.tsx';
import { findingLinks, Findings, hasFindings } from './sections/findings.tsx';
import { headlineOf } from './sections/headline.ts';
import { addressWith, History } from './sections/history.tsx';
import { Impact } from './sections/impact.tsx';
import { gapsIn, NotChecked } from './sections/not-checked.tsx';
import { Objective } from './sections/objective.tsx';
import { Settings } from './sections/settings.tsx';
import { Summary } from './sections/summary.tsx';
import { Watchers } from './sections/watchers.tsx';
import { ThemeChoice } from './theme.tsx';

/** An earlier verdict stands alone, without what is going on now. */
const withPast = (snapshot: Snapshot, past: JudgedChange): Snapshot => ({
  ...snapshot,
  ...past,
  edits: null,
  error: null,
  busy: false,
  decisions: [],
  offers: [],
  conversations: [],
});

const PastNotice = ({ past }: { past: JudgedChange | undefined }): JSX.Element => (
  <p class="notice ask">
    {past?.verdict ? (
      <>
        This is an earlier verdict, of <When at={past.verdict.at} />.{' '}
        {!past.change && <Words text="A report leaves out the code of earlier verdicts, which `oguard ui` shows. " />}
        <a href={addressWith(undefined)}>Back to the latest</a>
      </>
    ) : (
      'That verdict is no longer kept, so this is the latest.'
    )}
  </p>
);

export function App({ snapshot: first, version, past: pasts = {}, writtenAt }: PageData & { snapshot: Snapshot }): JSX.Element {
  const { snapshot: latest, lost, refusal, act } = useConnection(first, version);
  const pastKey = new URLSearchParams(location.search).get('verdict');
  const past = pastKey !== null && Object.hasOwn(pasts, pastKey) ? pasts[pastKey] : undefined;
  const snapshot = past ? withPast(latest, past) : latest;
  const { repository, branch, verdict, change, objective, conversations, history, sessions } = snapshot;
  const isFile = writtenAt !== undefined;
  const headline = headlineOf(snapshot, past !== undefined);
  const title = `${headline.word} · ${repository} · Objective Guard`;
  useEffect(() => void (document.title = title), [title]);
  const surroundings = useMemo(
    () => ({
      findings: verdict?.findings ?? [],
      tests: change?.tests ?? [],
      isLarge: change !== null && (change.isLoading || isLargeDiff(change)),
      fetchFile: isFile ? undefined : fetchWholeFile,
    }),
    [verdict, change],
  );

  const links = findingLinks(change);
  // What blocks, and has no place in the diff, must not wait below it.
  const findingsLead = verdict?.findings.some(({ id, severity, covers }) => severity === 'block' && !covers && !links.has(id));
  const findings = verdict && hasFindings(verdict) && <Findings key="findings" verdict={verdict} change={change} />;
  const drift = verdict && <Drift verdict={verdict} />;
  const hasDrift = verdict !== null && hasDrifted(verdict);
  const hasChecks = verdict !== null && verdict.checks.length + verdict.skipped.length > 0;
  const hasImpact = verdict !== null && verdict.projects.length > 0;
  const hasHistory = history.length + sessions.length > 0;
  const sections = {
    Change: change,
    Findings: findings,
    Objective: true,
    Impact: hasImpact,
    Checks: hasChecks,
    History: hasHistory,
  };
  return (
    <DiffSurroundings.Provider value={surroundings}>
      <a class="skip" href="#main">
        Skip to the verdict
      </a>
      <header>
        <p class="brand">
          <strong>Objective Guard</strong>
          <span class="quiet">{branch ? `${repository} · ${branch}` : repository}</span>
        </p>
        <nav aria-label="Sections">
          {Object.entries(sections).map(([name, isThere]) => isThere && <a href={`#${name.toLowerCase()}`}>{name}</a>)}
        </nav>
        <p class={`tie ${isFile ? 'plain' : lost ? 'bad' : 'good'}`}>
          {isFile ? (
            <>
              Written <When at={writtenAt} />
            </>
          ) : lost ? (
            'Not live'
          ) : (
            'Live'
          )}
        </p>
        <ThemeChoice />
      </header>
      <main id="main" tabIndex={-1}>
        {[lost, refusal, ...snapshot.problems].map(
          (text) =>
            text && (
              <p class="notice warn" role="alert">
                <Words text={text} />
              </p>
            ),
        )}
        {pastKey !== null && <PastNotice past={past} />}
        <Summary snapshot={snapshot} headline={headline} />
        <Decisions snapshot={snapshot} act={act} isFile={isFile} />
        {findingsLead && findings}
        {change && (
          <Change
            change={change}
            verdict={verdict}
            edits={snapshot.edits}
            isFirst={snapshot.decisions.every(({ decision }) => decision)}
          />
        )}
        {!findingsLead && findings}
        {verdict && gapsIn(verdict).length > 0 && <NotChecked verdict={verdict} />}
        <div class={hasDrift ? 'pair' : undefined}>
          <Objective objective={objective} />
          {hasDrift && drift}
        </div>
        {hasImpact && <Impact verdict={verdict} />}
        {hasChecks && <Checks verdict={verdict} />}
        {conversations.length > 0 && <Agents conversations={conversations} />}
        {hasHistory && <History snapshot={latest} shown={pastKey} />}
        <div class="folds">
          {!hasDrift && drift}
          {!past && conversations.length === 0 && <NoAgents />}
          {!past && <Watchers bills={snapshot.bills} />}
          {!past && <Settings settings={snapshot.settings} />}
        </div>
      </main>
    </DiffSurroundings.Provider>
  );
}
