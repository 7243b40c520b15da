export { diagnose } from './doctor/diagnose.ts';
export { HOSTS } from './hosts.ts';
export { HOST_NAMES, installHooks, uninstallHooks, type HostName, type Outcome } from './install/install.ts';
export { findPlace, requireProject } from './install/place.ts';
export { purgeState } from './install/purge.ts';
export { requireRunnable } from './install/runnable.ts';
