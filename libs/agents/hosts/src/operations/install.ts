import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shownLine } from '@oguard/common';
import { discover, openRepository, PLUGIN_NOT_INSTALLED, setUp, surveyRepository } from '@oguard/engine';
import type { StepGate, Survey } from '@oguard/model';
import { assetsDir, findInstalled, packageDir, readText } from '@oguard/os';
import { GuardError, shellJoin, unique } from '@oguard/util';
import { agentsInUse } from '../install/agents-in-use.ts';
import { installHooks, type Outcome } from '../install/install.ts';
import { findPlace, requireProject, type Place } from '../install/place.ts';
import type { Scope } from '../install/launch.ts';
import { requireRunnable } from '../install/runnable.ts';
import { agentNames, GIT_HOOK, loadTarget } from '../install/targets.ts';

export interface InstallRequest {
  cwd: string;
  /** Undefined for every agent that is in use. */
  host: string | undefined;
  /** Write files to commit, for everyone in the project. */
  shared?: boolean;
  /** Write the user's own settings, for every project. */
  user?: boolean;
  via?: 'nx';
}

/** An agent that was found, by which file, and whether its hook is now in place. If not, `problems` says why. */
interface FoundAgent {
  host: string;
  found: string;
  installed: boolean;
}

/** What was done for the agents that were found. */
type ForAgents = Outcome & { hosts?: FoundAgent[] };

export interface Installed extends ForAgents {
  host: string | undefined;
  via: 'nx' | undefined;
  /** For a host with nothing to install: the command that it must run for each event. */
  command: string | undefined;
  /** What the guard will run. Undefined outside a repository. */
  commands: Discovered['commands'] | undefined;
  gate: 'on' | 'none';
  /** What came of trying those. */
  survey: Survey | undefined;
}

interface Discovered {
  commands: { project: string; kind: string; command: string }[];
  notes: string[];
}

const GATE = 'The dangerous-command gate is on: a command that would destroy work or data needs your consent first.';

/** Adds the guard's hooks to a host, and lists and tries the commands that they will run. */
export async function installGuard({ cwd, host, shared, user, via }: InstallRequest, stepGate: StepGate): Promise<Installed> {
  if (host === GIT_HOOK && (user || via))
    throw new GuardError('usage', `git-hook does not take ${user ? '--user' : '--via'}.`, 'Run `oguard install git-hook`.');
  const place = findPlace(cwd);
  // This is worked out first, so that a missing or broken nx.json leaves everything as it was.
  const nx = via && nxRegistration(requireProject(place).root);
  const scope = user ? 'user' : shared ? 'shared' : 'personal';
  const target = host === undefined ? undefined : await loadTarget(host);
  if (host !== undefined) await requireRunnable(target, scope, place);
  let outcome: ForAgents = { scope, changes: [], notes: [], problems: [] };
  if (target) outcome = installHooks(target, scope, via, place);
  else if (host === undefined) outcome = await installForAgentsInUse(scope, via, place);
  if (nx?.text !== undefined) {
    writeFileSync(nx.file, nx.text);
    outcome.changes.push({ file: nx.file, action: 'installed' });
  }
  const found = place.project ? await discovered(place.project.root, stepGate) : undefined;
  const survey = place.project && (await surveyRepository(cwd, stepGate));
  const call =
    target || host === undefined
      ? undefined
      : shellJoin(['node', join(assetsDir(), 'hook.cjs'), host, ...(via ? ['--via', via] : [])]);
  const notes = [
    host === GIT_HOOK ? 'Each commit now runs `oguard check --staged --fail-on block`. OGUARD=off skips it.' : GATE,
    ...(call ? [`${join(packageDir(), 'docs/hooks.md')} describes the JSON.`] : []),
    ...outcome.notes,
    ...(nx?.notes ?? []),
    ...(found?.notes ?? []),
  ];
  const gate = host === GIT_HOOK ? 'none' : 'on';
  return { host, ...outcome, via, command: call, commands: found?.commands, gate, notes, survey };
}

async function installForAgentsInUse(scope: Scope, via: 'nx' | undefined, place: Place): Promise<ForAgents> {
  if (scope !== 'user') requireProject(place);
  const agents = await agentsInUse(place);
  if (!agents[0])
    throw new GuardError(
      'no-agent',
      'No coding agent was found in this project, in your home folder or on the PATH.',
      `Name yours: \`oguard install HOST\`, with one of ${agentNames().join(', ')}. For any other, run \`oguard install generic\`.`,
    );
  await requireRunnable(agents[0].target, scope, place);
  const results = agents.map(({ target, sign }) => {
    const agent = { host: target.name, found: sign };
    try {
      return { agent: { ...agent, installed: true }, ...installHooks(target, scope, via, place) };
    } catch (error) {
      // One host's broken file must not cost the others their hooks.
      if (!(error instanceof GuardError)) throw error;
      const problems = [{ code: error.code, message: error.message, next_action: error.nextAction }];
      return { agent: { ...agent, installed: false }, changes: [], notes: [], problems };
    }
  });
  return {
    scope,
    hosts: results.map(({ agent }) => agent),
    changes: results.flatMap(({ agent: { host }, changes }) => changes.map((change) => ({ host, ...change }))),
    notes: unique(results.flatMap(({ notes }) => notes)),
    problems: results.flatMap(({ agent: { host }, problems }) => problems.map((problem) => ({ host, ...problem }))),
  };
}

function nxRegistration(root: string): { file: string; text: string | undefined; notes: string[] } {
  const file = join(root, 'nx.json');
  if (!existsSync(file))
    throw new GuardError('no-nx', '--via nx needs an nx.json, and this repository has none.', 'Run this again without --via nx.');
  const drafts = new Map<string, string>();
  setUp({ read: (path) => readText(join(root, path)), write: (path, content) => void drafts.set(path, content) });
  const notes = findInstalled(root, 'oguard') ? [] : [PLUGIN_NOT_INSTALLED];
  return { file, text: drafts.get('nx.json'), notes };
}

/** The hooks are in place by now, so a repository that cannot be read yet is no failure. The survey says what is wrong with it. */
async function discovered(root: string, gate: StepGate): Promise<Discovered> {
  try {
    const { projects, builds, doubts, obstacle } = await discover(openRepository(root, gate));
    const all = [...projects.flatMap(({ commands }) => commands), ...Object.values(builds)];
    const commands = [...new Map(all.map((command) => [command.id, command])).values()];
    return {
      commands: commands.map(({ project, kind, line }) => ({ project, kind, command: shownLine({ line }) })),
      // The survey names the obstacle, with its remedy.
      notes: doubts.filter((doubt) => doubt !== obstacle?.reason),
    };
  } catch {
    return { commands: [], notes: [] };
  }
}
