import { packageDir, usesPlugAndPlay } from '@oguard/os';
import { GuardError } from '@oguard/util';
import { runtimeProblems } from '../doctor/runtime.ts';
import { isInRunnerCache, launchFor, packageOf, type Scope } from './launch.ts';
import { requireProject, type Place } from './place.ts';
import { GIT_HOOK, type Target } from './targets.ts';

/** Throws if the hook could not start the guard. Call it before anything is written. */
export async function requireRunnable(target: Target | undefined, scope: Scope, place: Place): Promise<void> {
  const home = scope === 'shared' && target ? sharedPackage(target, place) : packageDir();
  if (target?.name === GIT_HOOK && isInRunnerCache(home))
    throw new GuardError(
      'binary-missing',
      "oguard is running from a package runner's cache. Once that is cleared, the hook would stop every commit.",
      'Install the package, and run this again.',
    );
  const [problem] = await runtimeProblems([home]);
  if (problem) throw new GuardError(problem.code, problem.message, problem.next_action);
}

function sharedPackage({ name, installer }: Target, place: Place): string {
  const { root } = requireProject(place);
  const home = packageOf(launchFor('shared', undefined, place), installer.entry, place);
  if (home) return home;
  // An agent's hook is silent until the package is added, and `install` says so.
  if (name !== GIT_HOOK && !usesPlugAndPlay(root)) return packageDir();
  throw new GuardError(
    'binary-missing',
    'oguard is neither in node_modules nor on the PATH, so a shared hook could not start it.',
    usesPlugAndPlay(root)
      ? "Under Yarn's Plug'n'Play, each person runs this without --shared."
      : 'Add oguard as a devDependency, and run this again.',
  );
}
