import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Argument, Option, type Command } from 'commander';
import { shownLine } from '@oguard/common';
import { discover, setUp } from '@oguard/engine';
import {
  findPlace,
  GIT_HOOK,
  installHooks,
  loadTarget,
  requireProject,
  requireRunnable,
  targetNames,
  type Outcome,
} from '@oguard/hosts';
import { assetsDir, findInstalled, packageDir, readText } from '@oguard/os';
import { GuardError, messageOf, shellJoin } from '@oguard/util';
import { example } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';

interface Flags {
  shared?: boolean;
  user?: boolean;
  via?: 'nx';
}

interface Discovered {
  commands: { project: string; kind: string; command: string }[];
  notes: string[];
}

const GATE = 'The dangerous-command gate is on: a command that would destroy work or data needs your consent first.';
const SHOWN_COMMANDS = 20;

export function install(program: Command): void {
  const command = program
    .command('install')
    .description("add the guard's hooks to a coding agent, or to git's pre-commit")
    .addArgument(new Argument('<host>', 'what calls the guard').choices(targetNames()))
    .option('--shared', 'write files to commit, for everyone in this project')
    .addOption(new Option('--user', 'write your own settings, for every project').conflicts(['shared', 'via']))
    .addOption(new Option('--via <runner>', 'check through `nx run oguard:check`').choices(['nx']))
    .action(run);
  example(command, 'oguard install claude', 'oguard install codex --shared');
}

async function run(host: string, { shared, user, via }: Flags): Promise<void> {
  if (host === GIT_HOOK && (user || via))
    throw new GuardError('usage', `git-hook does not take ${user ? '--user' : '--via'}.`, 'Run `oguard install git-hook`.');
  const place = findPlace(process.cwd());
  // This is worked out first, so that a missing or broken nx.json leaves everything as it was.
  const nx = via && nxRegistration(requireProject(place).root);
  const scope = user ? 'user' : shared ? 'shared' : 'personal';
  const target = await loadTarget(host);
  requireRunnable(target, scope, place);
  const outcome: Outcome = target ? installHooks(target, scope, via, place) : { scope, changes: [], notes: [], problems: [] };
  if (nx?.text !== undefined) {
    writeFileSync(nx.file, nx.text);
    outcome.changes.push({ file: nx.file, action: 'installed' });
  }
  const { commands, notes: doubts } = place.project ? await discovered(place.project.root) : { commands: [], notes: [] };
  const call = target ? undefined : shellJoin(['node', join(assetsDir(), 'hook.cjs'), host, ...(via ? ['--via', via] : [])]);
  const notes = [
    host === GIT_HOOK ? 'Each commit now runs `oguard check --staged --fail-on block`. OGUARD=off skips it.' : GATE,
    ...(call ? [`${join(packageDir(), 'docs/hooks.md')} describes the JSON.`] : []),
    ...outcome.notes,
    ...(nx?.notes ?? []),
    ...doubts,
  ];
  const gate = host === GIT_HOOK ? 'none' : 'on';
  show({ host, ...outcome, via, command: call, commands, gate, notes }, () =>
    [
      ...(call ? ['Nothing to install. For each event, run this with its JSON on stdin:', `  ${call}`] : []),
      ...outcome.changes.map(({ file, action }) => `${DONE[action]} ${file}`),
      ...(place.project
        ? commandLines(commands)
        : ['In each repository the guard will run the commands that `oguard init` lists.']),
      ...notes,
      ...outcome.problems.map(({ message, next_action }) => `${message}\n  next: ${next_action}`),
    ].join('\n'),
  );
}

const DONE = { installed: 'Installed in', unchanged: 'Already in', removed: 'Removed, so that it runs only once, from' };

function nxRegistration(root: string): { file: string; text: string | undefined; notes: string[] } {
  const file = join(root, 'nx.json');
  if (!existsSync(file))
    throw new GuardError('no-nx', '--via nx needs an nx.json, and this repository has none.', 'Run this again without --via nx.');
  const drafts = new Map<string, string>();
  setUp({ read: (path) => readText(join(root, path)), write: (path, content) => void drafts.set(path, content) });
  const notes = findInstalled(root, 'oguard')
    ? []
    : ['Nx cannot load the plugin until oguard is a devDependency of this repository. Add it before the next nx command.'];
  return { file, text: drafts.get('nx.json'), notes };
}

/** The hooks are in place by now, so a repository that cannot be read yet is only worth a note. */
async function discovered(root: string): Promise<Discovered> {
  try {
    const { projects, builds, doubts } = await discover(currentRepository(root));
    const all = [...projects.flatMap(({ commands }) => commands), ...Object.values(builds)];
    const commands = [...new Map(all.map((command) => [command.id, command])).values()];
    return {
      commands: commands.map(({ project, kind, line }) => ({ project, kind, command: shownLine({ line }) })),
      notes: doubts,
    };
  } catch (error) {
    const next = error instanceof GuardError ? ` ${error.nextAction}` : '';
    return { commands: [], notes: [`The commands cannot be listed yet. ${messageOf(error)}${next}`] };
  }
}

function commandLines(commands: Discovered['commands']): string[] {
  if (commands.length === 0) return ['The guard has found no command to run here.'];
  const rest = commands.length - SHOWN_COMMANDS;
  return [
    'The guard will run these commands, as far as a change affects them:',
    ...commands.slice(0, SHOWN_COMMANDS).map(({ project, kind, command }) => `  ${kind.padEnd(9)} ${command}  [${project}]`),
    ...(rest > 0 ? [`  and ${rest} more, which --format json lists`] : []),
  ];
}
