import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { PageData } from '../snapshot.ts';
import { useConnection } from './connection.ts';
import { When, Words } from './parts.tsx';
import { Agents } from './sections/agents.tsx';
import { Checks } from './sections/checks.tsx';
import { Decisions } from './sections/decisions.tsx';
import { Drift } from './sections/drift.tsx';
import { Findings } from './sections/findings.tsx';
import { History } from './sections/history.tsx';
import { Impact } from './sections/impact.tsx';
import { Objective } from './sections/objective.tsx';
import { Settings } from './sections/settings.tsx';
import { headlineOf, Summary } from './sections/summary.tsx';
import { Watchers } from './sections/watchers.tsx';
import { ThemeChoice } from './theme.tsx';

const SECTIONS = ['Objective', 'Findings', 'Impact', 'Checks', 'Agents', 'History', 'Settings'];

export function App({ data }: { data: PageData }): JSX.Element {
  const { snapshot, lost, refusal, act } = useConnection(data);
  const { repository, branch, verdict } = snapshot;
  const title = `${headlineOf(snapshot).word} · ${repository} · Objective Guard`;
  useEffect(() => void (document.title = title), [title]);
  return (
    <>
      <a class="skip" href="#main">
        Skip to the verdict
      </a>
      <header>
        <p class="brand">
          <strong>Objective Guard</strong>
          <span class="quiet">{branch ? `${repository} · ${branch}` : repository}</span>
        </p>
        <nav aria-label="Sections">
          {SECTIONS.map((name) => (
            <a href={`#${name.toLowerCase()}`}>{name}</a>
          ))}
        </nav>
        <p class={`tie ${data.writtenAt ? 'plain' : lost ? 'bad' : 'good'}`}>
          {data.writtenAt ? (
            <>
              Written <When at={data.writtenAt} />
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
        <Summary snapshot={snapshot} />
        <Decisions snapshot={snapshot} act={act} isFile={data.writtenAt !== undefined} />
        <div class="pair">
          <Objective objective={snapshot.objective} />
          <Drift verdict={verdict} />
        </div>
        <Findings verdict={verdict} />
        <Impact verdict={verdict} />
        <Checks verdict={verdict} />
        <div class="pair">
          <Agents conversations={snapshot.conversations} />
          <Watchers bills={snapshot.bills} />
        </div>
        <History snapshot={snapshot} />
        <Settings settings={snapshot.settings} />
      </main>
    </>
  );
}
