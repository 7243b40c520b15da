// The command that shows a finding without the agent.
import { shownLine } from '@oguard/common';
import type { PlannedCheck } from '@oguard/model';
import { shellQuote } from '@oguard/util';
import type { Facts } from './facts/facts.ts';
import type { Reproducer } from './finding.ts';
import type { Lookups } from './lookups.ts';
import { changeAt } from './shared/places.ts';

type Needed = Facts<'guard' | 'baseline' | 'commit' | 'impact'>;

/** Shell text, to be run from the repository root. */
export function shellTextOf(reproducer: Reproducer, facts: Needed, lookups: Lookups): string {
  const guard = (command: string): string => `${facts.guard.program} ${command} ${facts.guard.flags}`.trim();
  switch (reproducer.via) {
    case 'guard':
      return guard('check');
    case 'plan':
      return guard('plan');
    case 'check':
      return lookups.reproduceLine(reproducer.check, reproducer.build);
    case 'diff':
      return gitDiff(reproducer.path, facts, lookups) ?? guard('check');
    case 'line': {
      // A check of a commit, or against another base, may have been made on another machine.
      const isOfWorkingTree = facts.guard.flags === '--mode final';
      const place = shellQuote(`${reproducer.path}:${reproducer.line}`);
      return isOfWorkingTree ? `${facts.guard.program} explain ${place}` : guard('check');
    }
    case 'shell':
      return reproducer.line;
  }
}

/** Undefined where git would show nothing: for a file that may be untracked, or one in a submodule. */
function gitDiff(path: string, facts: Needed, lookups: Lookups): string | undefined {
  const change = changeAt(facts, path);
  const isTracked = change && (facts.commit !== undefined || change.status === 'modified' || change.status === 'deleted');
  if (!isTracked || !lookups.isInGitDiff(path)) return undefined;
  const commits = facts.commit === undefined ? [facts.baseline.commit] : [facts.baseline.commit, facts.commit];
  return `git diff --exit-code ${commits.map((commit) => commit.slice(0, 12)).join(' ')} -- ${shellQuote(path)}`;
}

/** A check's command as people know it, or that of one of its builds. */
export const commandOf = (check: PlannedCheck, build: string | undefined): string =>
  shownLine((check.builds.find(({ command }) => command.id === build) ?? check).command);
