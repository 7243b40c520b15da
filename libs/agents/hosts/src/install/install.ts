// Adds the guard's hook to a target's files, or removes it, in the same way for every target.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathWithin, sandboxWords } from '@oguard/os';
import { realPath, removeIfEmpty } from './disk.ts';
import type { Installer, Problem } from './installer.ts';
import { isInRunnerCache, launchFor, packageOf, type Launch, type Scope } from './launch.ts';
import { requireProject, type Place } from './place.ts';
import { GIT_HOOK, type Target } from './targets.ts';
import { committedText, isIgnored, isTracked, locate, setHidden } from './visibility.ts';

export interface Change {
  file: string;
  action: 'installed' | 'unchanged' | 'removed';
}

export interface Outcome {
  scope: Scope;
  changes: Change[];
  notes: string[];
  /** What still keeps the host from running the hook. */
  problems: Problem[];
}

type Written = Omit<Outcome, 'problems'>;

export function installHooks(target: Target, scope: Scope, via: 'nx' | undefined, place: Place): Outcome {
  const { installer } = target;
  const written = scope === 'user' ? forUser(installer, place) : forProject(target, scope, via, place);
  const installations = pathsOf(installer, place, () => true).flatMap((path) => installer.read(path) ?? []);
  if (installer.advice) written.notes.unshift(installer.advice);
  if (installer.confines?.(place)) written.notes.push(sandboxNote());
  return { ...written, problems: installer.obstacles?.(installations, place) ?? [] };
}

function sandboxNote(): string {
  if (sandboxWords({ writable: [], readOnly: [], network: false }))
    return "While the agent's commands run in a sandbox, so do those that the hooks run.";
  const remedy = process.platform === 'linux' ? ' To confine them, install bubblewrap and let it make namespaces.' : '';
  return `The hooks run this repository's tests and scripts outside the agent's sandbox, with your rights, as this system gives them none.${remedy}`;
}

/** Each file once, although two scopes may share it. */
export function pathsOf(installer: Installer, place: Place, wanted: (scope: Scope) => boolean): string[] {
  const paths = installer.sites(place).flatMap(({ scope, path }) => (wanted(scope) ? [path] : []));
  return paths.filter((path, index) => paths.findIndex((other) => realPath(other) === realPath(path)) === index);
}

const fileToWrite = (installer: Installer, scope: Scope, place: Place): string =>
  pathsOf(installer, place, (of) => of === scope)[0]!;

function forUser(installer: Installer, place: Place): Written {
  const file = fileToWrite(installer, 'user', place);
  const launch = launchFor('user', undefined, place);
  const action = installer.add(file, launch, place) ? 'installed' : 'unchanged';
  return { scope: 'user', changes: [{ file, action }], notes: packageNotes(installer, launch, place) };
}

function forProject({ name, installer }: Target, asked: Scope, via: 'nx' | undefined, place: Place): Written {
  const project = requireProject(place);

  // A personal install must neither run beside the team's hook nor take it from them.
  const teamFile = fileToWrite(installer, 'shared', place);
  const team = installer.read(teamFile)?.launch;
  if (asked === 'personal' && team?.scope === 'shared' && installer.holds(committedText(teamFile, project))) {
    installer.settle?.(place);
    const note = `This project has committed the hook already, so none was added. \`oguard install ${name} --shared\` updates it.`;
    const changes: Change[] = [{ file: teamFile, action: 'unchanged' }, ...removeFromProject(installer, place, teamFile)];
    return { scope: 'shared', changes, notes: [note, ...packageNotes(installer, team, place)] };
  }

  const file = fileToWrite(installer, asked, place);
  const tracked = isTracked(file, project);
  const portable = launchFor('shared', via, place);
  const shared = asked === 'shared' || (tracked && packageOf(portable, installer.entry, place) !== undefined);
  const launch = shared ? portable : launchFor('personal', via, place);
  const isNew = !existsSync(file);
  const action = installer.add(file, launch, place) ? 'installed' : 'unchanged';
  if (shared || isNew) setHidden(file, !shared, project);
  const changes: Change[] = [{ file, action }, ...removeFromProject(installer, place, file)];
  installer.settle?.(place);

  const [userFile] = pathsOf(installer, place, (scope) => scope === 'user');
  const outside = name === GIT_HOOK && !locate(file, project) && pathWithin(project.gitDir, realPath(file)) === undefined;
  const seen = locate(file, project) !== undefined && !isIgnored(file, project);
  const notes = [
    seen &&
      asked === 'personal' &&
      `git sees ${file}, so the hook shows as a change. ${shared ? 'It is fit to commit.' : 'It holds a path of this machine: do not commit it.'}`,
    asked === 'shared' && isIgnored(file, project) && `git ignores ${file}. Add it with \`git add --force\`.`,
    asked === 'shared' && !locate(file, project) && `${file} is outside the working tree, so it cannot be committed.`,
    outside && `${file} is outside this repository. Every repository that takes its hooks from there is checked.`,
    userFile && installer.read(userFile) && `The hook in ${userFile} runs in place of this one for as long as it is there.`,
  ].filter((note) => typeof note === 'string');
  return { scope: launch.scope, changes, notes: [...notes, ...packageNotes(installer, launch, place)] };
}

function packageNotes(installer: Installer, launch: Launch, place: Place): string[] {
  if (launch.scope === 'shared')
    return packageOf(launch, installer.entry, place)
      ? []
      : ['The hook does nothing until oguard is a devDependency of this repository, or on the PATH.'];
  if (isInRunnerCache(launch.home))
    return [
      "The hook starts oguard from a package runner's cache, and stops when that is cleared. Install the package, and run this again.",
    ];
  const inProject = place.project && pathWithin(place.project.root, launch.home) !== undefined;
  return launch.scope === 'user' && inProject ? [`Every project will use the package in ${launch.home}.`] : [];
}

export function uninstallHooks({ name, installer }: Target, user: boolean, place: Place): { changes: Change[]; notes: string[] } {
  const userFiles = pathsOf(installer, place, (scope) => scope === 'user');
  if (user) {
    const removed = userFiles.filter((file) => installer.remove(file, place));
    return { changes: removed.map((file) => ({ file, action: 'removed' })), notes: [] };
  }
  const changes = removeFromProject(installer, place);
  if (changes.length > 0) installer.settle?.(place);
  const left = userFiles.filter((file) => installer.read(file));
  return { changes, notes: left.map((file) => `${file} still holds the hook. \`oguard uninstall ${name} --user\` removes it.`) };
}

/** With `kept`, removes only what would run beside that file's hook, and nothing that the team has committed. */
function removeFromProject(installer: Installer, place: Place, kept?: string): Change[] {
  const project = requireProject(place);
  const isSpared = (file: string): boolean =>
    kept !== undefined &&
    (installer.readsOneFile || realPath(file) === realPath(kept) || installer.holds(committedText(file, project)));
  const removed = pathsOf(installer, place, (scope) => scope !== 'user')
    .filter((file) => !isSpared(file))
    .filter((file) => installer.remove(file, place));
  for (const file of removed.filter((path) => !existsSync(path))) {
    const inner = locate(file, project)?.inner;
    // All worktrees share one exclude file.
    const inUse = inner !== undefined && project.worktrees.some((root) => installer.read(join(root, inner)));
    if (!inUse) setHidden(file, false, project);
    if (inner !== undefined) removeIfEmpty(dirname(file));
  }
  return removed.map((file) => ({ file, action: 'removed' }));
}
