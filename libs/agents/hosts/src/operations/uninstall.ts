import { cancelBackgroundWork } from '@oguard/runner';
import { GuardError } from '@oguard/util';
import { uninstallHooks, type Outcome } from '../install/install.ts';
import { findPlace, requireProject } from '../install/place.ts';
import { purgeState } from '../install/purge.ts';
import { loadTargets } from '../install/targets.ts';

interface UninstallRequest {
  cwd: string;
  /** Undefined for every host. */
  host: string | undefined;
  /** Remove from the user's own settings instead of the project's. */
  user: boolean;
  /** Also end the worktree's background work, and delete its state. */
  purge?: boolean | undefined;
}

interface Uninstalled extends Pick<Outcome, 'changes' | 'notes'> {
  purged: string | undefined;
}

/** Removes the guard's hooks, and leaves all other settings as they were. */
export async function uninstallGuard({ cwd, host, user, purge }: UninstallRequest): Promise<Uninstalled> {
  const place = findPlace(cwd);
  const project = user ? place.project : requireProject(place);
  const refusals: GuardError[] = [];
  const targets = (await loadTargets()).filter(({ name }) => host === undefined || name === host);
  const outcomes = targets.flatMap((target) => {
    try {
      return [uninstallHooks(target, user, place)];
    } catch (error) {
      // One host's broken file must not keep the others' hooks in place.
      if (!(error instanceof GuardError)) throw error;
      refusals.push(error);
      return [];
    }
  });
  if (refusals[0]) throw refusals[0];
  const changes = outcomes.flatMap((outcome) => outcome.changes);
  const notes = [
    ...outcomes.flatMap((outcome) => outcome.notes),
    ...targets
      .filter(({ installer }) => installer.plugin?.(place))
      .map(({ name }) => `The plugin still runs the hooks. To remove it: ${name} plugin uninstall oguard@oguard`),
  ];
  // What still ran would write the state again.
  if (purge && project) await cancelBackgroundWork(project.root);
  const purged = purge && project ? purgeState(project.root) : undefined;
  return { changes, purged, notes };
}
