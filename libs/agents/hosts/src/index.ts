export { diagnose } from './doctor/diagnose.ts';
export type { Host } from './host.ts';
export { HOSTS } from './hosts.ts';
export { installHooks, uninstallHooks, type Outcome } from './install/install.ts';
export { findPlace, requireProject } from './install/place.ts';
export { purgeState } from './install/purge.ts';
export { requireRunnable } from './install/runnable.ts';
export { GIT_HOOK, loadTarget, loadTargets, targetNames } from './install/targets.ts';
export { whoLine, whoOf } from './who.ts';
