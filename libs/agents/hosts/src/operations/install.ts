import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shownLine } from '@oguard/common';
import { discover, openRepository, PLUGIN_NOT_INSTALLED, setUp, surveyRepository } from '@oguard/engine';
import type { StepGate, Survey } from '@oguard/model';
import { assetsDir, findInstalled, packageDir, readText } from '@oguard/os';
import { GuardError, shellJoin } from '@oguard/util';
import { installHooks, type Outcome } from '../install/install.ts';
import { findPlace, requireProject } from '../install/place.ts';
import { requireRunnable } from '../install/runnable.ts';
import { GIT_HOOK, loadTarget } from '../install/targets.ts';

export interface InstallRequest {
  cwd: string;
  host: string;
  /** Write files to commit, for everyone in the project. */
  shared?: boolean;
  /** Write the user's own settings, for every project. */
  user?: boolean;
  via?: 'nx';
}

export interface Installed extends Outcome {
  host: string;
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
  const target = await loadTarget(host);
  await requireRunnable(target, scope, place);
  const outcome: Outcome = target ? installHooks(target, scope, via, place) : { scope, changes: [], notes: [], problems: [] };
  if (nx?.text !== undefined) {
    writeFileSync(nx.file, nx.text);
    outcome.changes.push({ file: nx.file, action: 'installed' });
  }
  const found = place.project ? await discovered(place.project.root, stepGate) : undefined;
  const survey = place.project && (await surveyRepository(cwd, stepGate));
  const call = target ? undefined : shellJoin(['node', join(assetsDir(), 'hook.cjs'), host, ...(via ? ['--via', via] : [])]);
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
