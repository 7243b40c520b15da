export { diagnose } from './doctor/diagnose.ts';
export { HOSTS, installHooks, uninstallHooks, type Host, type Outcome } from './install.ts';
export { findPlace, requireProject } from './place.ts';
export { requireRunnable } from './runnable.ts';
export { purgeState } from './purge.ts';
