export { diagnose, type Diagnosis } from './doctor/diagnose.ts';
export { HOSTS, installHooks, uninstallHooks, type Change, type Host, type Outcome } from './install.ts';
export { findPlace, requireProject, type Place } from './place.ts';
export { purgeState } from './purge.ts';
